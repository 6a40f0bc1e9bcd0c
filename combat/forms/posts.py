from django import forms
from django.utils.translation import gettext_lazy as _

from combat.forms.fields import LinkField


class PostedForm(forms.Form):
    post_url = LinkField(label=_("Link to the post, if you like"))

from django.urls import reverse

from tests.tabs import Tab


def url(name, holder, *args):
    return reverse(f"characters:{name}", args=[holder.public_id, *args])


def tab(client, name, holder, *args):
    return Tab(client, url(name, holder, *args))


def fresh(row):
    row.refresh_from_db()
    return row


def give(client, forum, characters, button="give", reason="A hunt", **amounts):
    typed = {f"amount-{key}": amount for key, amount in amounts.items()}
    to = [each.public_id for each in characters]
    return tab(client, "give", forum).send(button=button, to=to, reason=reason, **typed)

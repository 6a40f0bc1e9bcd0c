from django import template

from characters.public.catalogue import can_be_browsed

register = template.Library()
register.filter(can_be_browsed)

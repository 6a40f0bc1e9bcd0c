from django import template

from forums.http import is_at_home

register = template.Library()
register.filter(is_at_home)

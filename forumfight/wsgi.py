import os

from django.core.wsgi import get_wsgi_application

from forumfight import data_folder

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "forumfight.settings")
data_folder.prepare()
application = get_wsgi_application()

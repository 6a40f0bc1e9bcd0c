import io

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from openpyxl import Workbook


def preview(client, forum, saved):
    url = reverse("characters:table", args=[forum.public_id])
    saved = saved.encode() if isinstance(saved, str) else saved
    return client.post(url, {"file": SimpleUploadedFile("table", saved)})


def bring_in(client, forum, saved):
    previewed = preview(client, forum, saved).context["previewed"]
    return confirm(client, forum, previewed)


def confirm(client, forum, previewed, **fields):
    url = reverse("characters:table", args=[forum.public_id])
    return client.post(url, {"previewed": previewed} | fields, follow=True)


def download(client, forum, extension, what="characters", **query):
    return client.get(
        reverse("characters:download", args=[forum.public_id, what, extension]), query
    ).getvalue()


def workbook(*rows):
    book, saved = Workbook(), io.BytesIO()
    book.active.append(["A sheet of notes"])
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(saved)
    return saved.getvalue()

import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image


@pytest.fixture(autouse=True)
def _own_media_folder(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "media"


@pytest.fixture
def picture():
    def picture(size=(900, 600), kind="JPEG", mode="RGB", **options):
        saved = io.BytesIO()
        Image.new(mode, size).save(saved, kind, **options)
        return SimpleUploadedFile("me.jpg", saved.getvalue())

    return picture

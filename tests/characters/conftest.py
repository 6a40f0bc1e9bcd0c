import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from tests.factories.forums import ForumFactory


@pytest.fixture(autouse=True)
def _own_media_folder(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "media"


@pytest.fixture
def pack(gm):
    return ForumFactory(owner=gm, system="wolves")


@pytest.fixture
def village(gm):
    return ForumFactory(owner=gm, system="shinobi")


@pytest.fixture
def picture():
    def picture(size=(900, 600), kind="JPEG", mode="RGB", **options):
        saved = io.BytesIO()
        Image.new(mode, size).save(saved, kind, **options)
        return SimpleUploadedFile("me.jpg", saved.getvalue())

    return picture

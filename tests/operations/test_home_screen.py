from io import BytesIO

from django.urls import reverse
from PIL import Image

from forums.services.accounts import invitation_create


def test_the_manifest_names_icons_of_the_sizes_that_it_says(db, client):
    assert f'<link rel="manifest" href="{reverse("manifest")}">' in client.get("/").text
    manifest = client.get(reverse("manifest")).json()

    assert (manifest["start_url"], manifest["display"]) == ("/", "standalone")
    assert {icon["sizes"] for icon in manifest["icons"]} == {"192x192", "512x512"}
    for icon in manifest["icons"]:
        picture = Image.open(BytesIO(client.get(icon["src"]).getvalue()))
        assert f"{picture.width}x{picture.height}" == icon["sizes"]


def test_a_shortcut_to_a_private_link_is_not_led_to_the_front_page(db, client):
    page = client.get(invitation_create(forum=None)).text

    assert "apple-touch-icon" in page
    assert 'rel="manifest"' not in page

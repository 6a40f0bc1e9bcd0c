import io

from django.urls import reverse
from PIL import Image
from playwright.sync_api import expect

from tests.browser.test_every_page import faults_of


def test_a_look_is_tried_on_then_saved_and_can_be_read(
    phone, sign_in, gm, forum, settings, tmp_path
):
    settings.MEDIA_ROOT = tmp_path
    picture = io.BytesIO()
    Image.new("RGB", (900, 300), "teal").save(picture, "PNG")
    sign_in(phone, gm)
    phone.goto(reverse("look:edit", args=[forum.public_id]))
    save = phone.get_by_role("button", name="Сохранить")

    phone.get_by_role("button", name="Винный").click()
    expect(save).to_have_css("background-color", "rgb(163, 35, 79)")
    phone.get_by_label("Код цвета").fill("#ff0")
    chosen = {"name": "top.png", "mimeType": "image/png", "buffer": picture.getvalue()}
    phone.locator("[name=banner]").set_input_files(chosen)
    expect(phone.locator(".banner-picture")).to_be_visible()
    phone.get_by_label("верх").check()
    save.click()

    expect(phone.get_by_text("Цвет и шапка сохранены.")).to_be_visible()
    assert faults_of(phone) == []
    phone.goto(forum.get_absolute_url())
    expect(phone.locator(".banner-top")).to_have_js_property("naturalWidth", 900)
    assert faults_of(phone) == []
    phone.set_viewport_size({"width": 1920, "height": 1080})
    assert phone.locator(".banner-top").bounding_box()["width"] < 1200

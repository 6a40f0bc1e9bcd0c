from playwright.sync_api import expect


def test_the_theme_follows_the_system_until_it_is_switched(open_page):
    page = open_page(color_scheme="dark")
    page.goto("/")
    expect(page.locator("html")).to_have_attribute("data-bs-theme", "dark")

    page.locator("[data-theme-switch]").click()
    page.reload()

    expect(page.locator("html")).to_have_attribute("data-bs-theme", "light")

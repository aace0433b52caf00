from playwright.sync_api import expect

from tests.browser.actions import button


def test_the_api_reference_lists_the_routes_and_calls_them_as_the_signed_in_person(stocked, open_page):
    page = open_page(stocked, "/settings")
    page.get_by_role("link", name="API reference").click()
    route = page.locator(".opblock").filter(has=page.locator("[data-path='/api/v1/library']"))
    route.locator(".opblock-summary-control").click()
    button(route, "Try it out").click()
    button(route, "Execute").click()
    expect(route.locator(".live-responses-table")).to_contain_text(
        f'"recordings": {stocked.get("/library")["recordings"]}'
    )

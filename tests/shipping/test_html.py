"""The HTML report, in headless Chromium."""

import json
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "these tests need Debian's chromium"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def show(browser, cli, tmp_path):
    """Opens the page for some JSON reports. It must log no error and load no other file."""
    page = browser.new_page()
    errors, loaded = [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))
    page.on("request", lambda request: loaded.append(request.url))
    path = tmp_path / "page.html"

    def open_page(*inputs):
        cli("report", *inputs, "--html", path, status=1)
        page.goto(path.as_uri())
        return page

    yield open_page
    page.close()
    assert (errors, loaded) == ([], [path.as_uri()])


def open_everything(page):
    while page.evaluate("""async () => {
        const closed = document.querySelectorAll('details:not([open])');
        closed.forEach((details) => { details.open = true; });
        await new Promise((resolve) => setTimeout(resolve));
        return closed.length;
    }"""):
        pass


def test_rules_by_outcome_with_filters(show, noisy_reports):
    page = show(noisy_reports / "report.json")
    rules = page.locator(".rule > summary code")
    broken = ["pi.cbor.single-item", "pi.cbor.definite"]
    expect(rules).to_have_text([*broken, "pi.cbor.no-tags", "pi.cbor.depth"])
    expect(page.locator(".rule > summary").first).to_contain_text("1 crash1 pass1 skip")
    page.get_by_role("button", name="known-failure").click()
    expect(rules).to_have_text(["pi.cbor.depth"])
    page.get_by_role("button", name="known-failure").click()
    page.get_by_role("searchbox").fill("MINE/FAILS")
    expect(rules).to_have_text(["pi.cbor.definite"])
    expect(page.locator(".expected pre")).to_contain_text("false")
    expect(page.locator(".bytes .hex")).to_have_text("f4")


def test_a_candidates_text_stays_text_wide_and_narrow(
    show, noisy_reports, scenario_report, campaign
):
    page = show(noisy_reports / "report.json", scenario_report, campaign)
    open_everything(page)
    assert page.title() == "Wireproof: failed"
    expect(page.locator("main :is(img, script, a, i)")).to_have_count(0)
    expect(page.locator(".verdict h2").first).to_contain_text("</script><img src=x")
    expect(page.locator(".stderr").first).to_contain_text("\\u001b[31m")
    expected, actual = (page.locator(f".pair > .{side}").first for side in ("expected", "actual"))
    assert expected.bounding_box()["y"] == actual.bounding_box()["y"]
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    expect(page.locator(".sequence .to-server")).to_contain_text('"version":8')
    expect(page.locator(".sequence .to-client.culprit")).to_contain_text("serverId")
    expect(page.locator(".campaign")).to_contain_text(f"seed {2**62 + 1}")
    expect(page.locator("polyline")).to_have_attribute("points", "0,100 25,75 50,50 75,25 100,0")
    expect(page.locator(".chart line")).to_have_attribute("x1", "50")

    row = page.locator(".case > summary", has_text="mine/known").first
    expect(row.locator(".cell")).to_have_text(["known-failure", "pass"])
    page.get_by_role("button", name="candidates differ").click()
    open_everything(page)
    expect(page.locator(".case", has_text="mine/passes")).to_have_count(0)
    expect(page.locator(".case", has_text="mine/fails")).to_have_count(1)


def test_a_hundred_thousand_cases(show, tmp_path):
    cases = [{"id": f"big/{n}", "rules": ["r"], "outcome": "pass"} for n in range(100_000)]
    for case in cases[::2]:
        case.update(outcome="fail", defect={"outcome": "fail", "rule": "r", "message": "wrong"})
    (tmp_path / "big.json").write_text(
        json.dumps({"format": 1, "candidate": "big", "cases": cases})
    )
    page = show(tmp_path / "big.json")
    expect(page.locator(".rule > summary")).to_contain_text("50,000 fail50,000 pass")
    expect(page.locator(".case")).to_have_count(10)
    page.get_by_role("button", name="Show more (99,990 left)").click()
    expect(page.locator(".case")).to_have_count(210)
    page.get_by_role("searchbox").fill("big/99998")
    expect(page.locator(".case .name")).to_have_text(["big/99998"])

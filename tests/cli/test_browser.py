"""The web app and the report in a real Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from product import QUICK, example_songs, run, table, write_csv
from webapp import served

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
TITLE = "<script>window.ran=1</script><img src=x onerror='window.ran=1'>"
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not installed")
expect.set_options(timeout=180_000)


@pytest.fixture
def page():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-3d-apis"])
        tab = browser.new_page(viewport={"width": 1280, "height": 900})
        tab.set_default_timeout(180_000)
        faults = []
        tab.on("console", lambda message: message.type == "error" and faults.append(message.text))
        tab.on("pageerror", lambda error: faults.append(str(error)))
        tab.on(
            "request",
            lambda request: (
                request.url.startswith(("http://127.0.0.1", "file:", "data:", "blob:")) or faults.append(request.url)
            ),
        )
        yield tab
        assert not faults
        assert tab.evaluate("window.ran") is None


def go(page, title, name):
    page.get_by_role("navigation").get_by_role("link", name=title, exact=True).press("Enter")
    page.wait_for_selector(f"body[data-ready={name}]")


def click_on(page, locator):
    """Plotly listens on a layer above its marks."""
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=3)
    page.wait_for_selector(".hovertext")
    page.mouse.down()
    page.mouse.up()


def test_from_upload_to_review(page, tiny, tmp_path):
    songs = [
        {("words" if key == "lyrics" else key): value for key, value in song.items()} | {"title": TITLE}
        for song in example_songs()
    ]
    next(song for song in songs if song["explicit"] == "false")["words"] += "\nkiss my ass goodbye"
    with served(tmp_path / "s", "--model", tiny.folder, "--config", QUICK) as app:
        page.goto(app.url)
        page.locator("input[type=file]").set_input_files(write_csv(tmp_path / "mine.csv", songs))
        page.get_by_role("button", name="Only add").click()
        expect(page.get_by_role("alert")).to_contain_text("no lyrics column")
        page.get_by_role("combobox", name="lyrics").select_option("words")
        page.get_by_role("button", name="Add and analyse").click()
        expect(page.locator("#summary")).to_contain_text("480 songs")

        go(page, "Topics", "topics")
        page.get_by_label("New name").fill(TITLE)
        page.get_by_role("button", name="Rename", exact=True).click()
        page.get_by_role("button", name=TITLE).click()
        page.locator("dialog").get_by_role("button", name=TITLE).first.click()
        expect(page.locator("dialog.narrow h3")).to_have_text(TITLE)
        expect(page.locator("dialog.narrow .lyrics")).to_contain_text("Oh the")
        page.keyboard.press("Escape")
        page.locator("dialog").get_by_role("button", name="Close").click()
        page.get_by_label("Genre", exact=True).select_option("rap")
        expect(page.locator("figure[data-name='topics.map'] .scatterlayer .point")).to_have_count(120)
        click_on(page, page.locator("figure[data-name='topics.map'] .scatterlayer .point").first)
        expect(page.locator("dialog.narrow .note").first).to_contain_text("rap")
        page.keyboard.press("Escape")

        go(page, "Check a song", "check")
        page.get_by_label("Lyrics").fill("The waves roll over the harbour wall\nAnd I don't give a sh*t at all")
        page.get_by_role("button", name="Check").click()
        expect(page.locator("mark.explicit")).to_have_text("sh*t")
        expect(page.locator("figure .legend")).to_contain_text("new songs")

        go(page, "Review", "review")
        expect(page.locator("#page")).to_contain_text("1 song waits")
        page.get_by_label("Comment").fill("harmless")
        page.get_by_role("button", name="Mark clean").click()
        expect(page.locator("#page")).to_contain_text("0 songs wait")
        with page.expect_download() as download:
            page.get_by_role("link", name="Export the decisions").click()
        assert "harmless" in download.value.path().read_text(encoding="utf-8")
    assert table(tmp_path / "s", "decisions")[0]["verdict"] == "clean"
    run("report", tmp_path / "s")
    page.goto((tmp_path / "s/report.html").as_uri())
    page.wait_for_selector("body[data-ready]")
    expect(page.get_by_role("button", name=TITLE)).to_be_visible()


def test_forms_search_and_the_dark_theme(page, study):
    page.emulate_media(color_scheme="dark")
    with served(study) as app:
        page.goto(app.url + "/#bias")
        page.get_by_text("Options", exact=True).click()
        page.locator("input[name=epochs]").fill("1000")
        page.locator("input[name=runs]").fill("1000")
        page.get_by_role("button", name="Run again").click()
        page.get_by_role("button", name="Cancel").click()
        expect(page.get_by_role("alert")).to_contain_text("cancelled")
        assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(22, 25, 29)"
        go(page, "Songs", "songs")
        page.get_by_role("searchbox", name="Search").fill("graffiti covers")
        page.keyboard.press("Enter")
        expect(page.locator("tbody tr").first).to_contain_text("Graffiti covers")
        page.locator("tbody button").first.press("Enter")
        expect(page.locator("dialog mark").first).to_contain_text("Graffiti covers")


def test_the_report_leads_from_scores_and_cells(page, analysed):
    page.goto((analysed / "report.html").as_uri())
    page.wait_for_selector("body[data-ready]")
    click_on(page, page.locator("figure[data-name='bias.all'] .point").first)
    word = page.locator("dialog tbody button").first
    text = word.text_content()
    word.click()
    expect(page.locator("dialog").last.locator("tbody tr").first).to_contain_text(text)
    for panel in page.locator("dialog").all()[::-1]:
        panel.get_by_role("button", name="Close").click()
    click_on(page, page.locator("figure[data-name='drift.word'] .hm image"))
    expect(page.locator("dialog h3")).to_contain_text("song by song")
    expect(page.locator("dialog .hm image")).to_be_visible()

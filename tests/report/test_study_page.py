"""The participants' page in a real browser, whose clock is faked."""

import hashlib
import io
from pathlib import Path

import pandas as pd
import pytest

import movierev

STIMULI = movierev.design(3, scales="Price,Umweltverträglichkeit,Richness of taste")
A, B = (list(STIMULI.filter(regex=f"_{option}$")) for option in "AB")

# Timers run only when a test lets time pass. Unlike Playwright's clock, this one can be driven
# from within the page, so that a whole day takes one call.
CLOCK = """
let now = 0, timer = null;
performance.now = () => now;
window.setTimeout = (run, delay) => { timer = {run, at: now + delay}; };
window.clearTimeout = () => { timer = null; };
window.pass = (milliseconds) => {
    const end = now + milliseconds, due = timer;
    if (due?.at <= end) { now = due.at; timer = null; due.run(); }
    now = end;
};
"""
CHOOSE_HIGHER_PRICE = """count => Array.from({length: count}, () => {
    pass(1000);
    const rows = [...document.querySelectorAll("tbody tr")];
    const [left, right] = [0, 2].map(cell => rows.map(row => Number(row.cells[cell].innerText)));
    document.getElementById(left[0] > right[0] ? "left" : "right").click();
    return [...left, ...right];
})"""
BLOCKED = "Object.defineProperty(window, 'localStorage', {get() { throw new Error('Denied'); }})"
FILL_STORAGE = """() => {
    for (let size = 2 ** 20, key = 0; size >= 1; )
        try { localStorage.setItem(key, "x".repeat(size)); key++; } catch { size /= 2; }
}"""
BROKEN_WORDS = """() => {
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), broken = [];
    while (texts.nextNode()) for (const word of texts.currentNode.data.matchAll(/\\p{L}+/gu)) {
        const range = new Range();
        range.setStart(texts.currentNode, word.index);
        range.setEnd(texts.currentNode, word.index + word[0].length);
        if (range.getClientRects().length > 1) broken.push(word[0]);
    }
    return document.documentElement.scrollWidth > innerWidth ? ["too wide"] : broken;
}"""


def short(participants=2):
    """Days of four pairs."""
    return STIMULI[STIMULI["participant"] <= participants].groupby(["participant", "day"]).head(4)


class Visitor:
    def __init__(self, tab):
        self.tab = tab

    def start(self, participant=1, day=None):
        self.tab.select_option("#participant", str(participant))
        if day:
            self.tab.select_option("#day", str(day))
        return self.press("Start")

    def press(self, label):
        self.tab.locator("button:visible", has_text=label).first.dispatch_event("click")
        return self

    def wait(self, milliseconds=1000):
        self.tab.evaluate(f"pass({milliseconds})")

    def answer(self, count):
        """Gives the values that were on the screen, left then right."""
        return self.tab.evaluate(CHOOSE_HIGHER_PRICE, count)

    def reload(self):
        self.tab.reload()
        return self

    def download(self):
        with self.tab.expect_download() as download:
            self.tab.locator("#save:visible").dispatch_event("click")
        return download.value

    def saved(self):
        return pd.read_csv(io.BytesIO(Path(self.download().path()).read_bytes()))

    def days(self, participant=1):
        self.tab.select_option("#participant", str(participant))
        return self.tab.locator("#day option").all_text_contents()[1:]

    @property
    def text(self):
        return self.tab.inner_text("body")

    @property
    def focus(self):
        return self.tab.evaluate("document.activeElement.id")


@pytest.fixture(scope="module")
def shared_tab(browser):
    """One profile and tab for all tests, since starting them is what takes the time."""
    profile = browser.new_context(offline=True, viewport={"width": 360, "height": 640})
    profile.add_init_script(f"{{ {CLOCK} }}")
    faults = []
    profile.on("weberror", lambda fault: faults.append(fault.error.message))
    profile.on("console", lambda line: line.type == "error" and faults.append(line.text))
    profile.on("request", lambda sent: sent.url.endswith("/study.html") or faults.append(sent.url))
    return profile.new_page(), faults


@pytest.fixture
def visit(shared_tab, tmp_path):
    """Writes a page and opens it. The test fails on a script's error, or on any request."""
    tab, faults = shared_tab

    def opened(stimuli=None, folder=".", new_tab=None, **wording):
        path = tmp_path / folder / "study.html"
        movierev.write_experiment(short() if stimuli is None else stimuli, path, **wording)
        used = tab if new_tab is None else tab.context.new_page()
        if new_tab:
            used.add_init_script(new_tab)
        used.goto(path.as_uri())
        return Visitor(used)

    faults.clear()
    yield opened
    for other in tab.context.pages[1:]:
        other.close()
    if tab.url.startswith("file:"):
        tab.evaluate("localStorage.clear()")
    assert faults == []


def test_the_saved_files_keep_what_was_shown_and_are_analysed(visit, tmp_path):
    person, files, shown = visit(STIMULI), [], []
    for participant in (1, 2):
        for pairs in (50, 20):
            shown += person.start(participant).answer(pairs)
            download = person.download()
            files.append(tmp_path / download.suggested_filename)
            download.save_as(files[-1])
            person.press("Change number")
    assert files[-1].name == "participant-2-day-2.csv"
    saved = pd.concat(map(pd.read_csv, files), ignore_index=True)
    asked = STIMULI.query("participant <= 2 and day <= 2").drop(columns="choice")
    assert list(saved) == [*STIMULI, "left", "rt_ms", "study"]
    assert saved[list(asked)].to_numpy().tolist() == asked.to_numpy().tolist()
    assert shown == [list(row[A + B if row.left == "A" else B + A]) for _, row in saved.iterrows()]
    clear = saved[saved["Price_A"] != saved["Price_B"]]
    assert (clear["choice"] == "A").equals(clear["Price_A"] > clear["Price_B"])
    sides = saved.groupby(["participant", "day"])["left"].sum()
    assert sides.is_unique
    assert all(day.count("A") == day.count("B") for day in sides)
    assert set(saved["rt_ms"]) == {700}

    result = movierev.choices(*files, models="take_the_best,tallying", ranks="none")
    assert result.settings.cues == [column.removesuffix("_A") for column in A]
    assert result.accuracy.set_index("model").loc["take_the_best", "accuracy"] > 0.95


@pytest.mark.parametrize("hears_of_it", [True, False])
def test_a_tab_left_behind_erases_nothing(visit, hears_of_it):
    deaf = "Object.defineProperty(window, 'onstorage', {set() {}})"
    second, first = visit(), visit(new_tab="" if hears_of_it else deaf)
    first.start().answer(1)
    first.wait()
    second.start().press("continue my answers").answer(3)
    complete = second.saved()
    if not hears_of_it:
        first.tab.wait_for_function("Object.values(localStorage).join().includes('true')")
        first.press("Choose left")
    first.tab.wait_for_selector("#done")
    assert "another tab" in first.text
    assert first.saved().equals(complete)
    assert second.reload().start(day=1).press("save my answers").saved().equals(complete)


def test_number_and_day_are_shown_confirmed_and_can_be_changed(visit):
    person = visit().start(2)
    assert "Number 2, day 1" in person.text
    person.answer(4)
    assert "Number 2, day 1" in person.text
    person.download()
    person.press("Change number").start(2).answer(1)
    assert person.reload().days(2)[:3] == ["1 (done)", "2 (next, 1 of 4)", "3"]
    assert person.days(1)[:2] == ["1 (next)", "2"]
    for day in (1, 2):
        assert f"Are you number 2, on day {day}?" in person.start(2, day).text
        assert "Pair" not in person.text and "Save my choices" not in person.text
        person.press("No, go back")
    assert "Day 2 has not been finished" in person.start(2, 4).text
    assert "Pair 1 of 4" in person.press("begin day 4").text


def test_on_a_shared_computer_nobody_inherits_or_erases_anothers_answers(visit):
    person = visit()
    person.start(2).answer(3)
    assert person.press("Change number").tab.input_value("#participant") == ""
    assert "Pair 1 of 4" in person.start(2).press("not mine").text
    for _ in range(4):
        person.wait(2300)
        person.press("Choose left")
    assert person.saved()["rt_ms"].tolist() == [2000] * 4
    person.reload().start(2, 1).press("3 of 4").answer(1)
    assert person.saved()["rt_ms"].tolist() == [700] * 4


def test_a_double_or_held_press_gives_one_answer(visit):
    person = visit(STIMULI).start()
    tab, keyboard = person.tab, person.tab.keyboard
    tab.focus("#left")
    for key in ("Enter", "Space"):
        person.wait()
        keyboard.press(key)
        person.wait(110)
        keyboard.press(key)
    assert "Pair 3 of" in tab.inner_text("#count")
    for _ in range(3):
        person.wait()
        keyboard.down("Enter")
    keyboard.up("Enter")
    assert "Pair 4 of" in tab.inner_text("#count")
    box = tab.locator("#right").bounding_box()
    tab.mouse.move(box["x"] + 9, box["y"] + 9)
    for count in (1, 2):
        person.wait(450)
        tab.mouse.down(click_count=count)
        tab.mouse.up(click_count=count)
    assert "Pair 5 of" in tab.inner_text("#count")
    # Pressed before the pair appears, and let go after it.
    keyboard.press("Enter")
    keyboard.down("Space")
    person.wait()
    keyboard.up("Space")
    assert "Pair 6 of" in tab.inner_text("#count")


def test_progress_and_mark_outlast_more_participants_and_mended_wording(visit):
    person = visit(product="tea", consent="I agre.")
    person.tab.check("#consent")
    person.start().answer(4)
    before = person.saved()
    person = visit(short(3), product="tea", consent="I agree.")
    person.tab.check("#consent")
    assert person.start(1, 1).press("save my answers").saved().equals(before)


def test_another_study_has_its_own_progress_and_mark(visit):
    other_pairs = movierev.design(1, scales=[name[:-2] for name in A], seed=1).head(4)
    marks = set()
    for folder, study in enumerate([{}, {"product": "tea"}, {"stimuli": other_pairs}]):
        person = visit(folder=str(folder), **study)
        assert "Pair 1 of 4" in person.start().text
        person.answer(4)
        marks |= set(person.saved()["study"])
    assert len(marks) == 3


def test_progress_of_the_first_release_is_taken_over(visit):
    table = short(2).to_csv(index=False, lineterminator="\n")
    key = hashlib.sha256(f"\ufeff{table}".encode()).hexdigest()[:12] + "participant-2-day-1"
    person = visit(short(3))
    person.tab.evaluate(f"localStorage.setItem('{key}', 'BAB')")
    person.start(2).press("3 of 4").answer(1)
    saved = person.saved()
    assert (saved["choice"][:3].sum(), saved["left"][:3].sum()) == ("BAB", "AAA")
    assert saved["rt_ms"].isna().tolist() == [True, True, True, False]


@pytest.mark.parametrize("storage", ["blocked", "full", "fills up"])
def test_failing_storage_is_announced_and_the_day_can_be_finished(visit, storage):
    person, warning = visit(new_tab=BLOCKED if storage == "blocked" else None), "cannot keep"
    if storage != "blocked":
        assert warning not in person.text
        person.tab.evaluate(FILL_STORAGE)
    if storage == "full":
        person.reload()
    if storage != "fills up":
        person.tab.get_by_text(warning).wait_for()
    person.start().answer(2)
    assert warning in person.text
    may_leave = "dispatchEvent(new Event('beforeunload', {cancelable: true}))"
    assert not person.tab.evaluate(may_leave)
    person.press("Change number").start().press("2 of 4").answer(2)
    assert person.saved()["choice"].count() == 4
    assert person.tab.evaluate(may_leave)


def test_storage_is_left_alone_while_the_page_loads(visit):
    """Otherwise Chromium cuts a local file off from its storage, at about one load in ten."""
    watched = """navigator.storage.estimate = () => new Promise(() => {});
        Object.defineProperty(window, "localStorage", {get() { window.touched = true; }});"""
    person = visit(new_tab=watched)
    assert not person.tab.evaluate("window.touched || onstorage")
    person.start()
    assert person.tab.evaluate("window.touched")


def test_a_reload_returns_to_the_same_pair_on_the_same_sides(visit):
    person = visit().start()
    person.answer(2)
    person.wait()
    before = person.tab.inner_text("#trial")
    person.reload().start().press("continue my answers").wait()
    assert "Pair 3 of 4" in before
    assert person.tab.inner_text("#trial") == before


def test_a_missed_download_is_pointed_out_and_can_be_made_up(visit):
    person = visit()
    person.start().answer(4)
    assert person.reload().days()[0] == "1 (done, not saved)"
    assert "day 1 has not been saved" in person.text
    person.start().answer(4)
    assert "day 1 has not been saved" in person.text
    assert set(person.reload().start(1, 1).press("save my answers").saved()["day"]) == {1}
    assert person.reload().days()[:2] == ["1 (done)", "2 (done, not saved)"]


def test_a_first_visit_explains_the_study(visit):
    text = visit(STIMULI).text
    assert "Price: 0 means very low, and 10 means very high" in text
    assert "6 days, with 50 pairs on the first and 20 on each later day" in text
    assert "same browser" in text
    assert "cannot keep" not in text


def test_the_researchers_words_stay_text_and_consent_comes_first(visit):
    words = '</script><img src="x.png"> {{ 7 * 7 }} &amp; <!-- é'
    stimuli = short().rename(columns=lambda name: name.replace("Price", words))
    person = visit(
        stimuli, product=words, ends={words: (words, "dear")}, instructions=words, consent=words
    )
    assert person.text.count(words) == 5
    assert "Pair" not in person.start().text
    person.tab.check("#consent")
    assert "Pair 1 of 4" in person.start().text
    assert "Pair" not in person.press("Change number").start(2).text


def test_a_keyboard_on_a_narrow_screen_goes_from_start_to_file(visit):
    person = visit(ends="unsatisfactory,extraordinarily good")
    tab = person.tab

    def press(keys, focus):
        for key in keys.split():
            tab.keyboard.press(key)
        person.wait()
        assert (person.focus, tab.evaluate(BROKEN_WORDS)) == (focus, [])

    press("Tab 1 Tab Tab Enter", "count")
    press("Tab Enter", "left")
    pair = short().iloc[1]
    assert tab.inner_text("[aria-live]").startswith(
        tuple(
            f"Pair 2 of 4. Price: left {left}, right {right}."
            for left, right in [(pair.Price_A, pair.Price_B), (pair.Price_B, pair.Price_A)]
        )
    )
    assert tab.get_by_role("rowheader").count() == 3
    press("Shift+Tab Enter", "title")
    press("Tab 1 Tab Tab Enter", "question")
    press("Tab Enter", "count")
    press("Tab Tab Space", "right")
    press("Space", "right")
    press("Space", "thanks")
    with tab.expect_download():
        press("Tab Enter", "save")

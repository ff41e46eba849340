// The four screens: welcome, confirm, trial and done.

// The values are blank for so long before each pair, and no press counts meanwhile.
const PAUSE_MS = 300;

const element = (id) => document.getElementById(id);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const daysOf = (participant) => Object.keys(study.days[participant]);
const latest = (participant, day) => DayRecord.all(participant, day).at(-1);
const nextDay = (participant) => daysOf(participant).find((day) => !latest(participant, day)?.finished);

let record = null;
let shownAt = null;
let pause;
let pressedEarly = false;

// Focus moves only with the screen, so that a keyboard stays on its button from pair to pair.
function show(screen, heading) {
  if (!element(screen).hidden) return;
  for (const other of ["welcome", "confirm", "trial", "done"]) element(other).hidden = other !== screen;
  element("banner").hidden = screen === "welcome";
  element("announcement").textContent = "";
  scrollTo(0, 0);
  element(heading).focus();
}

function warnUnless(kept) {
  element("no-storage").hidden = kept;
}

function remindOfUnsaved(participant, but) {
  const days = participant ? daysOf(participant) : [];
  const unsaved = days.map((day) => latest(participant, day)).filter((it) => it?.finished && !it.saved && it.day !== but);
  const how = but ? "Press “Change number or day” and pick" : "Pick";
  const text = unsaved.map(({ day }) => `The file of day ${day} has not been saved. ${how} that day to save it.`);
  for (const notice of document.querySelectorAll(".unsaved")) notice.textContent = text.join(" ");
}

function describeSchedule(participant) {
  const sizes = Object.values(study.days[participant]).map((day) => day.trials.length);
  const [first, second] = sizes;
  const later = new Set(sizes.slice(1)).size === 1 ? `${second} on each later day` : `then ${sizes.slice(1).join(", ")}`;
  const pairs = counted(first, "pair") + (sizes.length > 1 ? ` on the first and ${later}` : "");
  element("schedule").textContent = `The study takes ${counted(sizes.length, "day")}, with ${pairs}.`;
}

function dayOption(participant, day, next) {
  const found = latest(participant, day);
  const marks = [];
  if (found?.finished) marks.push(found.saved ? "done" : "done, not saved");
  else if (day === next) marks.push("next");
  if (found && !found.finished) marks.push(`${found.answers.length} of ${found.trials.length}`);
  return new Option(marks.length ? `${day} (${marks.join(", ")})` : day, day, false, day === next);
}

function listDays() {
  const participant = element("participant").value;
  const next = participant && nextDay(participant);
  const options = participant ? daysOf(participant).map((day) => dayOption(participant, day, next)) : [];
  element("day").replaceChildren(new Option("", ""), ...options);
  describeSchedule(participant || Object.keys(study.days)[0]);
  remindOfUnsaved(participant);
}

// The next person at this computer inherits neither a number nor a consent.
function welcome() {
  clearTimeout(pause);
  record = shownAt = null;
  element("elsewhere").textContent = "";
  element("welcome").reset();
  listDays();
  show("welcome", "title");
}

function start(participant, day) {
  const found = DayRecord.all(participant, day);
  const next = nextDay(participant);
  const begin = () => proceed(new DayRecord(participant, day, found.length));
  element("who").textContent = `Number ${participant}, day ${day}`;
  if (found.length) {
    const resume = (it) => [resumption(it), () => proceed(it)];
    ask(participant, day, "This browser already holds answers for that number and day.", [
      ...found.reverse().map(resume),
      ["Yes, but the answers are not mine: begin at the first pair", begin, "quiet"],
    ]);
  } else if (day !== next) {
    const doubt = `Day ${next} has not been finished in this browser. Go on only if you did it elsewhere.`;
    ask(participant, day, doubt, [[`Yes, begin day ${day}`, begin]]);
  } else begin();
}

function resumption({ answers, trials, begun, finished }) {
  const when = begun ? `, begun ${new Date(begun).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })}` : "";
  return `Yes, ${finished ? "save" : "continue"} my answers (${answers.length} of ${trials.length}${when})`;
}

function ask(participant, day, doubt, replies) {
  element("question").textContent = `Are you number ${participant}, on day ${day}?`;
  element("doubt").textContent = doubt;
  const buttons = [...replies, ["No, go back", welcome, "quiet"]].map(([textContent, onclick, className = ""]) =>
    Object.assign(document.createElement("button"), { textContent, onclick, className }),
  );
  element("replies").replaceChildren(...buttons);
  show("confirm", "question");
}

function proceed(current) {
  clearTimeout(pause);
  record = current;
  record.refresh();
  if (record.finished) return finish();
  element("count").textContent = `Pair ${record.answers.length + 1} of ${record.trials.length}`;
  element("progress").value = record.answers.length / record.trials.length;
  showPair(null);
  show("trial", "count");
  pause = setTimeout(() => showPair(record.nextPair()), PAUSE_MS);
}

function showPair(pair) {
  [...element("scales").rows].forEach(({ cells }, index) => {
    [cells[0].textContent, cells[2].textContent] = pair?.[index] ?? ["\u00a0", "\u00a0"];
  });
  // A button that was really disabled would drop the focus.
  for (const side of ["left", "right"]) element(side).setAttribute("aria-disabled", !pair);
  shownAt = pair && performance.now();
  if (!pair) return;
  const spoken = pair.map(([left, right], index) => `${study.scales[index]}: left ${left}, right ${right}.`);
  element("announcement").textContent = `${element("count").textContent}. ${spoken.join(" ")}`;
}

function caughtUp() {
  const known = record.answers.length;
  record.refresh();
  if (record.answers.length === known) return false;
  element("elsewhere").textContent = "Answers were given in another tab, so this one has moved on too.";
  proceed(record);
  return true;
}

function answer(side) {
  const unseen = pressedEarly || shownAt === null;
  pressedEarly = false;
  if (unseen || caughtUp()) return;
  element("elsewhere").textContent = "";
  warnUnless(record.add(side, performance.now() - shownAt));
  proceed(record);
}

function finish() {
  const { participant, day } = record;
  const next = nextDay(participant);
  shownAt = null;
  element("save").href = URL.createObjectURL(new Blob([record.asCsv()], { type: "text/csv" }));
  element("save").download = `${dayName(participant, day)}.csv`;
  element("saved").textContent = "";
  element("next-time").textContent = next ? `Next is day ${next}, in this same browser.` : "You have finished every day.";
  remindOfUnsaved(participant, day);
  show("done", "thanks");
}

// A page cannot see whether a download succeeded, so a finished day can always be saved again.
element("save").onclick = () => {
  warnUnless(record.markSaved());
  element("saved").textContent = `Look for ${element("save").download} in your downloads. If it is not there, save again.`;
};
element("participant").onchange = listDays;
element("back").onclick = welcome;
element("welcome").onsubmit = (event) => {
  event.preventDefault();
  start(element("participant").value, element("day").value);
};

const presses = (event) => event.key === "Enter" || event.key === " ";
for (const side of ["left", "right"]) {
  element(side).onclick = () => answer(side);
  // A click comes when the button is let go, which may be after the pair has appeared.
  element(side).onpointerdown = () => { pressedEarly = shownAt === null; };
  element(side).onkeydown = (event) => { if (presses(event) && !event.repeat) pressedEarly = shownAt === null; };
}
// On any screen, a held key or the second half of a double click would answer what nobody has read.
addEventListener("keydown", (event) => { if (presses(event) && event.repeat) event.preventDefault(); }, true);
addEventListener("click", (event) => {
  if (event.detail < 2 || !event.target.closest("button, a")) return;
  event.preventDefault();
  event.stopPropagation();
}, true);
addEventListener("beforeunload", (event) => {
  if ([...inMemory.values()].some((copy) => copy.atRisk)) event.preventDefault();
});

for (const participant of Object.keys(study.days)) element("participant").add(new Option(participant));
welcome();
// In Chromium, a local file that touches storage while it loads, even to listen, sometimes gets an empty one
// that keeps nothing, and no error. So that waits until a person acts or the browser has answered a question.
Promise.allSettled([navigator.storage?.estimate?.()]).then(() => {
  warnUnless(storageWorks());
  window.onstorage = () => { if (record) caughtUp(); };
});

// What the browser keeps. A record is one person's go at one day, and it only ever grows. Someone
// who finds another's answers under their number begins a further record, so nothing is erased.

// This tab's own copy, which is all there is where storage is blocked or full.
const inMemory = new Map();

function stored(key) {
  try { return localStorage.getItem(key); } catch { return null; }
}

function store(key, text) {
  try { localStorage.setItem(key, text); return true; } catch { return false; }
}

function storageWorks() {
  // About as much as a day's answers take.
  const works = store("movierev/probe", "x".repeat(2000));
  if (works) localStorage.removeItem("movierev/probe");
  return works;
}

function storedRecord(key) {
  try { return JSON.parse(stored(key)); } catch { return null; }
}

const dayName = (participant, day) => `participant-${participant}-day-${day}`;

// Version 0.1.0 kept bare letters, under a checksum of the whole table, and always showed A on the left.
function firstReleaseRecords(participant, day) {
  return study.checksums
    .map((checksum) => stored(checksum + dayName(participant, day)))
    .filter((letters) => /^[AB]+$/.test(letters))
    .sort((one, other) => other.length - one.length)
    .map((letters) => ({ answers: [...letters].map((choice) => [choice, "A", ""]), saved: true }));
}

class DayRecord {
  constructor(participant, day, place) {
    const { trials, left, checksum } = study.days[participant][day];
    Object.assign(this, { participant, day, place, trials, left });
    this.key = `movierev/${study.mark}/${dayName(participant, day)}/${checksum}/${place}`;
    this.refresh();
  }

  // The records that hold answers, oldest first.
  static all(participant, day) {
    const records = [];
    for (let next; (next = new DayRecord(participant, day, records.length)).answers.length; ) records.push(next);
    return records;
  }

  get finished() {
    return this.answers.length >= this.trials.length;
  }

  // Another tab may have gone further. A copy can add answers, but never change or remove one.
  refresh() {
    const earlier = this.place === 0 ? firstReleaseRecords(this.participant, this.day) : [];
    const copies = [storedRecord(this.key), inMemory.get(this.key), ...earlier].filter((copy) => copy?.answers);
    this.answers = copies.reduce((all, copy) => [...all, ...copy.answers.slice(all.length)], []);
    this.begun = copies[0]?.begun;
    this.saved = copies.some((copy) => copy.saved && copy.answers.length >= this.trials.length);
  }

  add(side, milliseconds) {
    const left = this.left[this.answers.length];
    const right = left === "A" ? "B" : "A";
    if (!this.answers.length) this.begun = Date.now();
    this.answers.push([side === "left" ? left : right, left, Math.round(milliseconds)]);
    return this.keep();
  }

  markSaved() {
    this.saved = true;
    return this.keep();
  }

  // Whether the record would outlive this tab.
  keep() {
    const { answers, begun, saved } = this;
    const kept = store(this.key, JSON.stringify({ answers, begun, saved }));
    inMemory.set(this.key, { answers, begun, saved, atRisk: !kept && !saved });
    return kept;
  }

  // The next pair's values, as [left, right] for each scale.
  nextPair() {
    const count = study.scales.length;
    const values = this.trials[this.answers.length].split(",").slice(-2 * count);
    const rows = study.scales.map((_, index) => [values[index], values[index + count]]);
    return this.left[this.answers.length] === "A" ? rows : rows.map((row) => row.reverse());
  }

  asCsv() {
    const lines = this.trials.map((trial, index) => [trial, ...this.answers[index], study.mark].join(","));
    return [study.header, ...lines, ""].join("\n");
  }
}

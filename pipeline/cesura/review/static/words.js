const SECONDS_BEFORE_GAP = 1.5;
const SECONDS_AFTER_GAP = 1;
const ROUNDING_SECONDS = 1e-6;

const byPlace = (values = {}) =>
  new Map(
    Object.entries(values).flatMap(([place, value]) => (value === null ? [] : [[Number(place), value]])),
  );

/** One recording's words, as words_view gives them. A gap has the place of the word before it. */
class Words {
  #doubts = new Set();

  constructor(view, pauseSeconds) {
    Object.assign(this, view, { pauseSeconds, decided: byPlace(view.decided), scores: byPlace(view.scores) });
    this.length = view.shown.length;
    // Speakers on separate channels may overlap, so the order in time is not that of the words.
    this.inTime = d3.sort(
      d3.range(this.length).filter((place) => this.isTimed(place)),
      (p) => this.starts[p],
    );
  }

  isTimed = (place) => this.starts[place] != null && this.ends[place] != null;
  endsTurn = (place) => this.speakers[place + 1] !== this.speakers[place];
  endsSentence = (place) =>
    this.endsTurn(place) || (this.decided.get(place) ?? Boolean(this.boundaries[place]));
  isDoubtful = (place) => this.#doubts.has(place) && !this.decided.has(place);
  hasPause = (place) => this.pauses[place] >= this.pauseSeconds - ROUNDING_SECONDS;

  /** Marks this share of the gaps, or for 0 those near the threshold. */
  markDoubts(share) {
    this.#doubts = new Set(this.ranking.slice(0, share ? Math.ceil(share * this.open_gaps) : this.doubtful));
  }

  get doubtsLeft() {
    return d3.sort([...this.#doubts].filter(this.isDoubtful));
  }

  sentenceStart(place) {
    while (place > 0 && !this.endsSentence(place - 1)) place -= 1;
    return place;
  }

  sentenceEnd(place) {
    while (!this.endsSentence(place)) place += 1;
    return place;
  }

  /** The last word that has begun by then, or -1. */
  begunBy(seconds) {
    const count = d3.bisector((place) => this.starts[place]).right(this.inTime, seconds + ROUNDING_SECONDS);
    return this.inTime[count - 1] ?? -1;
  }

  /** A word with no times lies somewhere between its timed neighbours. */
  spanOf(place, seconds) {
    if (this.isTimed(place)) return [this.starts[place], this.ends[place]];
    let [before, after] = [place, place];
    while (before >= 0 && !this.isTimed(before)) before -= 1;
    while (after < this.length && !this.isTimed(after)) after += 1;
    const start = this.ends[before] ?? 0;
    return [start, Math.max(start, this.starts[after] ?? seconds)];
  }

  /** The seconds to hear in order to judge a gap. */
  around(place, seconds) {
    const [start, end] = this.spanOf(place, seconds);
    const resumption = this.spanOf(Math.min(place + 1, this.length - 1), seconds)[0];
    const from = Math.max(0, Math.min(start, end - SECONDS_BEFORE_GAP));
    return [from, Math.min(seconds, Math.max(end, resumption) + SECONDS_AFTER_GAP)];
  }

  /** The span of each run of words with no times. */
  untimedSpans(seconds) {
    const opensRun = (place) => !this.isTimed(place) && (place === 0 || this.isTimed(place - 1));
    return d3
      .range(this.length)
      .filter(opensRun)
      .map((place) => this.spanOf(place, seconds));
  }
}

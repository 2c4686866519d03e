const READING_KEYS = {
  " ": "play",
  enter: "playFromWord",
  r: "playAround",
  n: "nextDoubt",
  p: "previousDoubt",
  arrowleft: "previousWord",
  arrowright: "nextWord",
  arrowup: "previousSentence",
  arrowdown: "nextSentence",
  home: "firstWord",
  end: "lastWord",
  "+": "zoomIn",
  "=": "zoomIn",
  "-": "zoomOut",
};

/** One open recording: its transcript, time line and player, and the word that is selected. */
class RecordingView {
  selected = -1;
  #isExcerpt = false;
  #closing = new AbortController();
  #resizing = new ResizeObserver(() => this.timeline?.draw());

  constructor({ id, words, sound, audioUrl }) {
    this.id = id;
    this.words = words;
    this.rater = route().rater;
    this.seconds = sound?.seconds ?? d3.max(words.ends);
    const isTimed = Boolean(sound) || words.inTime.length > 0;
    $("#recording").classList.toggle("is-heard", Boolean(sound));
    $("#recording").classList.toggle("is-timed", isTimed);
    $("#importance-legend").hidden = words.importance.every((score) => score == null);
    $("#unvalidated").hidden = words.importance_validated;
    this.transcript = new TranscriptView(words, Boolean(this.rater));
    this.timeline = isTimed ? new Timeline(words, sound, this.seconds) : null;
    this.player = sound && createPlayer(sound, audioUrl);
    this.#listen();
    this.#markDoubts();
    this.#showTime(0);
    this.#showPlaying();
    $("#transcript").scrollTop = 0;
  }

  get signal() {
    return this.#closing.signal;
  }

  close() {
    this.#closing.abort();
    this.#resizing.disconnect();
    $("#player").replaceChildren();
    this.player?.pause();
    this.player?.destroy();
  }

  /** The name of the action that a key stands for. */
  actionOf(event) {
    return event.ctrlKey || event.metaKey || event.altKey ? null : READING_KEYS[event.key.toLowerCase()];
  }

  select(place) {
    this.selected = Math.max(0, Math.min(this.words.length - 1, place));
    this.transcript.mark("selected", this.selected);
    this.transcript.reveal(this.selected);
    this.timeline?.select(this.selected);
    this.describe();
  }

  describe() {
    const left = this.words.doubtsLeft.length;
    $("#progress").textContent = this.rater
      ? `${this.words.scores.size} of ${this.words.length} scored`
      : `${left} ${left === 1 ? "doubt" : "doubts"} left`;
    this.say(this.selected < 0 ? "Click a word, or use the arrow keys." : this.#describeWord(this.selected));
  }

  say(text) {
    $("#selection").textContent = text;
  }

  play() {
    if (!this.player?.isPlaying()) {
      this.#play();
      return;
    }
    this.player.pause();
    // After the seconds around a gap, the next key must still act on that gap.
    if (!this.#isExcerpt) this.select(this.words.begunBy(this.player.getCurrentTime()));
  }

  playFromWord() {
    if (this.selected < 0) this.select(0);
    this.#play(this.words.spanOf(this.selected, this.seconds)[0]);
  }

  playAround() {
    if (this.selected >= 0) this.#play(...this.words.around(this.selected, this.seconds));
  }

  nextDoubt() {
    const left = this.words.doubtsLeft;
    this.#goToDoubt(left.find((place) => place > this.selected) ?? left.at(0));
  }

  previousDoubt() {
    const left = this.words.doubtsLeft;
    this.#goToDoubt(left.findLast((place) => place < this.selected) ?? left.at(-1));
  }

  previousWord = () => this.#step(this.selected - 1);
  nextWord = () => this.#step(this.selected + 1);
  previousSentence = () => this.#step(this.words.sentenceStart(Math.max(0, this.selected - 1)));
  nextSentence = () => this.#step(this.selected < 0 ? 0 : this.words.sentenceEnd(this.selected) + 1);
  firstWord = () => this.#step(0);
  lastWord = () => this.#step(Infinity);
  zoomIn = () => this.timeline?.zoom(1);
  zoomOut = () => this.timeline?.zoom(-1);

  #step(place) {
    this.select(place);
    if (this.player && !this.player.isPlaying())
      this.player.setTime(this.words.spanOf(this.selected, this.seconds)[0]);
  }

  #goToDoubt(place) {
    if (this.rater) return;
    if (place === undefined) {
      this.say("No doubt is left in this recording. The full stop key opens the next one.");
      return;
    }
    this.select(place);
    this.playAround();
  }

  #play(from, to) {
    this.#isExcerpt = to !== undefined;
    // A later seek or pause cuts this play short, which is no fault.
    this.player?.play(from, to).catch((error) => error.name === "AbortError" || showAlert(error.message));
  }

  #describeWord(place) {
    const words = this.words;
    const word = `“${words.shown[place]}”`;
    if (this.rater)
      return `${word}: ${words.scores.has(place) ? `you gave it ${words.scores.get(place)}` : "not scored"}.`;
    const ending = words.endsTurn(place)
      ? "the turn ends"
      : `the sentence ${words.endsSentence(place) ? "ends" : "goes on"}`;
    const [probability, pause, importance] = [words.probabilities, words.pauses, words.importance].map(
      (all) => all[place],
    );
    return [
      `After ${word} ${ending}${words.decided.has(place) ? ", as a person decided" : ""}.`,
      probability != null && !words.endsTurn(place) && `Chance of an end: ${d3.format(".0%")(probability)}.`,
      pause > 0 && `Pause: ${pause.toFixed(2)} s.`,
      words.inTime.length > 0 && !words.isTimed(place) && "The word has no time.",
      importance != null &&
        `Importance: ${importance.toFixed(2)}${words.importance_validated ? "" : " (unvalidated)"}.`,
    ]
      .filter(Boolean)
      .join(" ");
  }

  #markDoubts() {
    this.words.markDoubts(Number($("#breadth").value));
    this.transcript.draw();
    this.describe();
  }

  #showTime(seconds) {
    if (!this.player) return;
    $("#clock").textContent = `${clock(seconds)} / ${clock(this.seconds)}`;
    this.timeline.follow(seconds);
    const place = this.words.begunBy(seconds);
    const isSpoken = this.player.isPlaying() && seconds < this.words.ends[place];
    if (this.transcript.mark("spoken", isSpoken ? place : -1) && isSpoken) this.transcript.reveal(place);
  }

  #showPlaying() {
    $("[data-action=play]").firstChild.textContent = this.player?.isPlaying() ? "Pause " : "Play ";
    this.transcript.mark("spoken", -1);
  }

  #goToTime(seconds) {
    this.select(this.words.begunBy(seconds));
    this.#play(seconds);
  }

  #onKey(event) {
    const action = this.actionOf(event);
    const isControls = event.target.closest("a, button, summary") && ["Enter", " "].includes(event.key);
    if (!action || isControls || isTyping(event)) return;
    event.preventDefault();
    this[action](event);
  }

  #onClick({ target }) {
    if (target.span) this.#play(...target.span);
    if (target.place === undefined) return;
    this.select(target.place);
    if (target.classList.contains("gap")) this.playAround();
    else this.playFromWord();
  }

  #listen() {
    const on = (target, name, handle) => target.addEventListener(name, handle, { signal: this.signal });
    on(document, "keydown", (event) => this.#onKey(event));
    on($("#transcript"), "click", (event) => this.#onClick(event));
    on($("#timeline"), "click", (event) => this.#goToTime(this.timeline.timeAt(event.clientX)));
    on($("#marks"), "click", ({ clientX }) => {
      const { left, width } = $("#marks").getBoundingClientRect();
      this.#goToTime((this.seconds * (clientX - left)) / width);
    });
    on($("#recording"), "click", (event) => {
      const button = event.target.closest("[data-action]");
      if (!button) return;
      this[button.dataset.action](event);
      if (event.detail) $("#transcript").focus(); // After a click, Space should play, not press the button again.
    });
    on($("#speed"), "change", () => this.player.setPlaybackRate(Number($("#speed").value), true));
    on($("#breadth"), "change", () => {
      this.#markDoubts();
      this.timeline?.draw();
    });
    this.#resizing.observe($("#timeline"));
    this.player?.on("timeupdate", (seconds) => this.#showTime(seconds));
    this.player?.on("interaction", (seconds) => this.#goToTime(seconds));
    for (const name of ["play", "pause"]) this.player?.on(name, () => this.#showPlaying());
  }
}

/** Whether the key belongs to a field. A list keeps only the keys that move in it. */
function isTyping({ target, key }) {
  return Boolean(
    target.closest("input, dialog") || (target.closest("select") && (key.length > 1 || key === " ")),
  );
}

/** The parts around the transcript, which a failed recording has too. */
function showSummary(study, summary) {
  $("#name").textContent = summary.id;
  $("#badge").replaceChildren(statusBadge(summary.status));
  $("#message").textContent = summary.message;
  const { speakers } = summary;
  const cell = (tag, text) => make(tag, { className: "number" }, text);
  const rows = Object.keys(MAIN_MEASURES)
    .filter((name) => isShown(name) && speakers.some((speaker) => measureOf(study, speaker, name) != null))
    .map((name) => {
      const values = speakers.map((speaker) => cell("td", formatNumber(measureOf(study, speaker, name))));
      return make("tr", {}, make("th", { scope: "row" }, measureLabel(study, name, speakers)), ...values);
    });
  const labels = make(
    "tr",
    { hidden: speakers.length < 2 },
    make("td"),
    ...speakers.map(({ label }) => cell("th", label)),
  );
  $("#own-measures table").replaceChildren(make("thead", {}, labels), make("tbody", {}, ...rows));
}

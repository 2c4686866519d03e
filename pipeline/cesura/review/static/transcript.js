/** The paper's three bands. */
const bandOf = (score) => (score >= 0.6 ? "high" : score >= 0.3 ? "middle" : "low");

/** The sentences, one a line. */
class TranscriptView {
  #words;
  #isScoring;
  #elements = [];
  #untranscribed;
  #marked = { selected: -1, spoken: -1 };

  constructor(words, isScoring) {
    this.#words = words;
    this.#isScoring = isScoring;
    this.#untranscribed = d3.group(words.untranscribed, ([start]) => words.begunBy(start));
    const longestLabel = d3.max(words.speakers, (label) => label.length);
    $("#transcript").style.setProperty(
      "--labels",
      `${longestLabel && Math.min(7, 1.5 + 0.55 * longestLabel)}rem`,
    );
    $("#transcript").lang = words.language;
  }

  draw() {
    $("#transcript").replaceChildren(this.#sentences(0, this.#words.length - 1));
  }

  /** Draws again the sentences on both sides of the gap. */
  redraw(place) {
    const first = this.#words.sentenceStart(place);
    const last = this.#words.sentenceEnd(Math.min(place + 1, this.#words.length - 1));
    const [kept, ...others] = new Set(
      this.#elements.slice(first, last + 1).map((word) => word.parentElement),
    );
    for (const sentence of others) sentence.remove();
    kept.replaceWith(this.#sentences(first, last));
  }

  /** Moves the mark "selected" or "spoken". Returns whether it moved. */
  mark(name, place) {
    if (place === this.#marked[name]) return false;
    this.#elements[this.#marked[name]]?.classList.remove(name);
    this.#elements[place]?.classList.add(name);
    this.#marked[name] = place;
    return true;
  }

  reveal(place) {
    const word = this.#elements[place];
    if (!word) return;
    const [inner, outer] = [word, $("#transcript")].map((element) => element.getBoundingClientRect());
    const margin = Math.min(40, outer.height / 5);
    if (inner.top < outer.top + margin || inner.bottom > outer.bottom - margin)
      word.scrollIntoView({ block: "center" });
  }

  #sentences(first, last) {
    const words = this.#words;
    const all = document.createDocumentFragment();
    let sentence;
    for (let place = first; place <= last; place += 1) {
      if (place === first || words.endsSentence(place - 1)) {
        sentence = all.appendChild(make("p", { className: "sentence" }));
        const label = words.speakers[place];
        if (label && (place === 0 || words.endsTurn(place - 1))) {
          sentence.append(make("span", { className: "speaker", title: label }, label));
        }
        if (place === 0) sentence.append(...this.#soundsAfter(-1));
      }
      this.#elements[place] = this.#word(place);
      sentence.append(this.#elements[place], ...this.#gap(place), " ", ...this.#soundsAfter(place));
    }
    return all;
  }

  #word(place) {
    const words = this.#words;
    const word = make("span", { className: "word", place }, words.shown[place]);
    const score = this.#isScoring ? words.scores.get(place) : words.importance[place];
    if (score != null) {
      word.classList.add(bandOf(score));
      word.style.fontSize = `${0.8 + 0.7 * score}em`;
      if (this.#isScoring) word.dataset.score = score;
    }
    if (words.inTime.length && !words.isTimed(place)) word.classList.add("untimed");
    for (const name in this.#marked) if (this.#marked[name] === place) word.classList.add(name);
    return word;
  }

  #gap(place) {
    const words = this.#words;
    const parts = [];
    const kind = words.decided.has(place) ? "decided" : words.isDoubtful(place) && "doubtful";
    if (kind && !this.#isScoring) parts.push(make("span", { className: `gap ${kind}`, title: kind, place }));
    if (words.hasPause(place))
      parts.push(make("span", { className: "pause" }, ` (${words.pauses[place].toFixed(1)})`));
    return parts;
  }

  #soundsAfter(place) {
    return (this.#untranscribed.get(place) ?? []).flatMap((span) => {
      const properties = { className: "untranscribed", title: "Sound that is not in the transcript", span };
      return [make("span", properties, `${(span[1] - span[0]).toFixed(1)} s`), " "];
    });
  }
}

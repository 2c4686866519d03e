const EDITING_KEYS = { b: "toggle", k: "keep", u: "undo", backspace: "takeBack", delete: "takeBack" };

/** Undo and redo by recording and rater, for as long as the words stay the same. */
const histories = new Map();

/** A recording whose boundaries can be changed. An edit is a Map from places to values, where null is none. */
class EditedRecording extends RecordingView {
  constructor(parts) {
    super(parts);
    const [key, wording] = [JSON.stringify([this.id, this.rater]), JSON.stringify(this.words.texts)];
    if (histories.get(key)?.wording !== wording) histories.set(key, { wording, undone: [], done: [] });
    this.history = histories.get(key);
  }

  /** The field of a request, and the values that it changes. */
  get edited() {
    return ["boundaries", this.words.decided];
  }

  actionOf(event) {
    const key = event.key.toLowerCase();
    if (event.ctrlKey || event.metaKey) return key === "z" ? "undo" : null;
    return (!event.altKey && !event.repeat && EDITING_KEYS[key]) || super.actionOf(event);
  }

  describe() {
    super.describe();
    const isEnd = this.selected >= 0 && this.words.endsSentence(this.selected);
    $("[data-action=toggle]").firstChild.textContent = isEnd ? "Remove boundary " : "Add boundary ";
  }

  toggle() {
    if (this.#isAtOpenGap()) this.change(!this.words.endsSentence(this.selected));
  }

  keep() {
    if (!this.#isAtOpenGap()) return;
    this.change(this.words.endsSentence(this.selected));
    this.nextDoubt();
  }

  takeBack() {
    if (this.edited[1].has(this.selected)) this.change(null);
  }

  /** With Shift, redo. */
  undo({ shiftKey }) {
    const { done, undone } = this.history;
    const [from, to] = shiftKey ? [undone, done] : [done, undone];
    if (!from.length) {
      this.say(`There is nothing to ${shiftKey ? "redo" : "undo"}.`);
      return;
    }
    const edit = from.pop();
    to.push(this.#apply(edit));
    this.select(edit.keys().next().value);
  }

  change(value) {
    this.history.done.push(this.#apply(new Map([[this.selected, value]])));
    this.history.undone.length = 0;
  }

  /** Carries on from the view of this recording that was open until it was changed elsewhere. */
  takeOver(earlier) {
    if (earlier.history !== this.history) {
      showAlert("The words have changed, and the decisions have moved with them. Select a word to go on.");
      return;
    }
    if (earlier.selected >= 0) this.select(earlier.selected);
    // An editor that had a file open all along writes its old boundaries back when it saves.
    const now = this.edited[1];
    const overruled = new Map([...earlier.edited[1]].filter(([place, value]) => now.get(place) !== value));
    if (!overruled.size) return;
    this.history.done.push(overruled);
    showAlert(`A file or another page has reversed ${overruled.size} decision(s). Press U to put them back.`);
  }

  #isAtOpenGap() {
    if (this.rater) return false;
    if (this.selected < 0) this.say("Select a word first, with N or the arrow keys.");
    else if (this.words.endsTurn(this.selected)) this.say("The end of a turn always ends a sentence.");
    else return true;
    return false;
  }

  /** Shows and saves the edit, and returns its opposite. */
  #apply(edit) {
    const opposite = this.#show(edit);
    saver.save(this, edit, () => {
      this.history.done.length = this.history.undone.length = 0;
      if (!this.signal.aborted) this.#show(opposite);
    });
    return opposite;
  }

  #show(edit) {
    const values = this.edited[1];
    const opposite = new Map();
    for (const [place, value] of edit) {
      opposite.set(place, values.get(place) ?? null);
      if (value === null) values.delete(place);
      else values.set(place, value);
      this.transcript.redraw(place);
    }
    if (!this.rater) this.timeline?.draw();
    this.describe();
    return opposite;
  }
}

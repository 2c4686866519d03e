async function ask(path, query = {}, body = undefined) {
  const options = body && {
    method: "POST",
    body: JSON.stringify(body),
    headers: { "Content-Type": "application/json" },
  };
  const response = await fetch(`${path}?${new URLSearchParams(query)}`, options).catch(() => null);
  if (!response || response.status === 403) throw new Error("`cesura review` has stopped. Start it again.");
  const answer = await response
    .json()
    .catch(() => ({ error: "Cesura met a fault of its own. Please report it." }));
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** Sends the edits in order. What cannot be saved is taken off the screen again. */
const saver = {
  waiting: [],
  count: 0,
  finished: Promise.resolve(),

  save(recording, edit, revert) {
    this.count += 1;
    $("#saved").textContent = "Saving…";
    if (this.waiting.push({ recording, edit, revert }) === 1) this.finished = this.sendAll();
  },

  async sendAll() {
    try {
      while (this.waiting.length) {
        const { recording } = this.waiting[0];
        const { id, rater = "", words, edited } = recording;
        const batch = this.waiting.filter((each) => each.recording === recording);
        const changes = Object.fromEntries(batch.flatMap(({ edit }) => [...edit]));
        const revisions = await ask(
          "edits",
          { recording: id, rater },
          { texts: words.texts, [edited[0]]: changes },
        );
        // Otherwise something else has changed the recording too, and the next poll will show it.
        if (revisions.before === words.revision) words.revision = revisions.after;
        this.waiting.splice(0, batch.length);
      }
      $("#saved").textContent = "Saved";
    } catch (error) {
      const lost = this.waiting.splice(0).reverse();
      for (const { revert } of lost) revert();
      $("#saved").textContent = "Not saved";
      showAlert(
        `The last ${lost.length === 1 ? "edit was" : `${lost.length} edits were`} not saved. ${error.message}`,
      );
    }
  },
};

addEventListener("beforeunload", (event) => saver.waiting.length && event.preventDefault());

/** The source of `cesura review`: its server. */
const source = {
  async study() {
    await saver.finished;
    return ask("study");
  },

  async open(summary) {
    await saver.finished;
    const { rater = "" } = route();
    const query = { recording: summary.id };
    const [view, sound] = await Promise.all([ask("words", { ...query, rater }), ask("sound", query)]);
    return () => {
      const recording = new (rater ? ScoredRecording : EditedRecording)({
        id: summary.id,
        words: new Words(view, summary.pause_seconds),
        sound: sound && decodeSound(sound),
        audioUrl: `audio?${new URLSearchParams(query)}`,
      });
      watch(recording);
      return recording;
    };
  },
};

/** Shows the measures as they follow the edits, and what an editor or `cesura process` has changed. */
async function watch(recording) {
  let [shown, fault] = ["", ""];
  while (!recording.signal.aborted) {
    const count = saver.count;
    const isUndisturbed = () => !recording.signal.aborted && !saver.waiting.length && count === saver.count;
    try {
      const state =
        document.hidden || saver.waiting.length ? null : await ask("state", { recording: recording.id });
      if (state && isUndisturbed()) {
        const summary = JSON.stringify(state.summary);
        if (summary !== shown) showSummary(page.study, state.summary);
        shown = summary;
        $("#own-measures h2").textContent = state.is_following ? "Measures (updating…)" : "Measures";
        if (state.fault && state.fault !== fault)
          showAlert(`The files cannot follow the edits. ${state.fault}`);
        fault = state.fault;
        if (state.revision !== recording.words.revision && state.summary.status !== "failed") {
          const create = await source.open(state.summary);
          if (isUndisturbed()) page.replaceRecording(create).takeOver(recording);
        }
      }
    } catch (error) {
      if (error.message !== fault && isUndisturbed() && $("#alert").hidden) showAlert(error.message);
      fault = error.message;
    }
    await untilNextPoll();
  }
}

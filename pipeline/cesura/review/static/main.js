/** Shows what the address names: the study, or one recording. */
const page = {
  study: JSON.parse($("#study").textContent),
  overview: new Overview({ links: true }),
  recording: null,
  lastOpened: null,
  visits: 0,

  async show() {
    const visit = (this.visits += 1);
    const isCurrent = () => visit === this.visits;
    const summary = this.study.recordings.find(({ id }) => id === route().recording);
    this.recording?.close();
    this.recording = null;
    showAlert("");
    $("#overview").hidden = $("#recording").hidden = true;
    $("#navigation").hidden = !summary;
    document.title = summary ? `${summary.id} – Cesura` : "Cesura";
    try {
      await (summary ? this.showRecording(summary, isCurrent) : this.showStudy(visit === 1, isCurrent));
    } catch (error) {
      if (isCurrent()) showAlert(error.message);
    }
  },

  async showStudy(isFirst, isCurrent) {
    const study = isFirst ? this.study : await source.study(this.study);
    if (!isCurrent()) return;
    this.study = study;
    const focused = document.activeElement;
    const wanted = focused.closest("#recordings a")?.textContent ?? this.lastOpened;
    const keepsFocus = focused.closest("#overview .bar");
    this.overview.show(this.study);
    const links = [...document.querySelectorAll("#recordings a")];
    if (!keepsFocus) links.find((link) => link.textContent === wanted)?.focus();
    if (!this.study.is_following) return;
    await untilNextPoll(); // The last edits have not reached the measures yet.
    if (isCurrent()) await this.showStudy(false, isCurrent);
  },

  async showRecording(summary, isCurrent) {
    this.lastOpened = summary.id;
    const ordered = this.overview.ordered(this.study);
    $("#to-study").href = addressWith({ recording: "" });
    for (const [link, step] of [
      [$("#previous"), -1],
      [$("#next"), 1],
    ]) {
      const neighbour = ordered[ordered.indexOf(summary) + step];
      if (neighbour) link.href = addressWith({ recording: neighbour.id });
      else link.removeAttribute("href");
    }
    showSummary(this.study, summary);
    if (summary.status === "failed") throw new Error(`This recording failed. ${summary.message}`);
    const create = await source.open(summary);
    if (!isCurrent()) return;
    $("#recording").hidden = false;
    this.replaceRecording(create);
    $("#transcript").focus();
  },

  replaceRecording(create) {
    this.recording?.close();
    this.recording = create();
    return this.recording;
  },
};

addEventListener("hashchange", () => page.show());
addEventListener("keydown", (event) => {
  if ($("#navigation").hidden || isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return;
  ({ Escape: $("#to-study"), ",": $("#previous"), ".": $("#next") })[event.key]?.click();
});
page.show();

const ROLES = { participant: "participants", other: "other speakers", unknown: "speakers of unknown role" };
const COLUMNS = [
  { name: "id", title: "Recording", className: "name" },
  { name: "status", title: "Status", show: statusBadge },
  { name: "group", title: "Group" },
  { name: "audio_seconds", title: "Length", show: clock, className: "number" },
  { name: "words", title: "Words", className: "number" },
  { name: "timed_share", title: "Timed", show: d3.format(".1~%"), className: "number" },
  {
    name: "untranscribed_seconds",
    title: "Untranscribed",
    show: (s) => `${s.toFixed(1)} s`,
    className: "number",
  },
  { name: "alignment_fit", title: "Fit", show: d3.format(".2f"), className: "number" },
  { name: "doubts_left", title: "Doubts", className: "number" },
  { name: "message", title: "Message", className: "message" },
];

/** Failures, then by the shares of the words and of the audio that found no match, then those with no times. */
function worstFirst(recordings) {
  const trouble = (recording) => {
    if (recording.status === "failed") return Infinity;
    if (recording.timed_share == null) return -1;
    return 1 - recording.timed_share + (recording.untranscribed_seconds / recording.audio_seconds || 0);
  };
  return d3.sort(
    recordings,
    (each) => -trouble(each),
    (each) => each.alignment_fit ?? 1,
  );
}

class Overview {
  #study;
  #links;
  #sorting = null;
  #observer = null;

  constructor({ links }) {
    this.#links = links;
    $("#find").oninput = () => this.#showRows();
    for (const id of ["#grouping", "#role", "#all-measures"]) $(id).onchange = () => this.#showPlots();
  }

  show(study) {
    this.#study = study;
    const counts = d3.rollup(
      study.recordings,
      (all) => all.length,
      (recording) => recording.status,
    );
    $("#counts").replaceChildren(
      ...d3.sort(counts, ([status]) => status).map((pair) => statusBadge(...pair)),
    );
    const roles = new Set(study.recordings.flatMap(({ speakers }) => speakers.map(({ role }) => role)));
    const chosen = $("#role").value;
    const options = Object.entries(ROLES).filter(([role]) => roles.has(role));
    $("#role").replaceChildren(
      ...options.map(([role, text]) => new Option(text, role, false, role === chosen)),
    );
    $("#measures").hidden = !roles.size;
    $("#overview").hidden = false;
    this.#showHeader();
    this.#showRows();
    this.#showPlots();
  }

  /** In the order that the table has them. */
  ordered(study) {
    const recordings = worstFirst(study.recordings);
    if (!this.#sorting) return recordings;
    const { name, sign } = this.#sorting;
    const byText = new Intl.Collator(undefined, { numeric: true }).compare;
    const compare = (a, b) => sign * (typeof a === "string" ? byText(a, b) : a - b);
    return recordings.sort(({ [name]: a }, { [name]: b }) =>
      a == null || b == null ? (a == null) - (b == null) : compare(a, b),
    );
  }

  get #columns() {
    return COLUMNS.filter(({ name }) => this.#study.recordings.some((each) => (each[name] ?? "") !== ""));
  }

  #showHeader() {
    const cells = this.#columns.map(({ name, title, className }) => {
      const button = make("button", { type: "button" }, title);
      const cell = make("th", { scope: "col", className: className === "number" ? className : "" }, button);
      button.onclick = () => {
        const sign = this.#sorting?.name === name ? this.#sorting.sign : 0;
        this.#sorting = sign < 0 ? null : { name, sign: sign ? -1 : 1 };
        this.#showRows();
      };
      return Object.assign(cell, { column: name });
    });
    $("#recordings thead").replaceChildren(make("tr", {}, ...cells));
  }

  #showRows() {
    const wanted = $("#find").value.toLowerCase();
    const columns = this.#columns;
    const order = this.#sorting?.sign > 0 ? "ascending" : "descending";
    for (const title of $("#recordings thead tr").cells) {
      title.ariaSort = title.column === this.#sorting?.name ? order : null;
    }
    const cell = (recording, { name, show = String, className = "" }) => {
      const content = recording[name] == null ? "" : show(recording[name]);
      const isLink = name === "id" && this.#links;
      const link = isLink && make("a", { href: addressWith({ recording: recording.id }) }, content);
      return make("td", { className, title: name === "message" ? content : "" }, link || content);
    };
    const rows = this.ordered(this.#study)
      .filter(({ id, group, status, message }) =>
        [id, group, status, message].join(" ").toLowerCase().includes(wanted),
      )
      .map((recording) =>
        make("tr", { className: recording.status }, ...columns.map((column) => cell(recording, column))),
      );
    $("#recordings tbody").replaceChildren(...rows);
  }

  #showPlots() {
    this.#observer?.disconnect();
    const names = $("#all-measures").checked ? this.#study.measures : Object.keys(MAIN_MEASURES);
    this.#observer = showPlots(this.#study, {
      grouping: $("#grouping").value,
      role: $("#role").value,
      names,
    });
  }
}

/** The arrow keys move down the table, which may be too long for the Tab key. */
$("#recordings tbody").onkeydown = (event) => {
  const row = event.target.closest("tr");
  const other = { ArrowDown: row.nextElementSibling, ArrowUp: row.previousElementSibling }[event.key];
  if (!other) return;
  event.preventDefault();
  other.querySelector("a").focus();
};

const MARGINS = { marginLeft: 84, marginRight: 20 };
const ZOOM_SECONDS = [2, 4, 8, 16, 32];
const INTENSITY_RANGE_DB = 50;
const LONGEST_F0_LINK_SECONDS = 0.25;
const LETTER_PIXELS = 6.5;

/** A few seconds of the waveform, F0, intensity, words and pauses, and a strip of the whole recording. */
class Timeline {
  #words;
  #sound;
  #seconds;
  #unaligned;
  #zoom = ZOOM_SECONDS.indexOf(8);
  #scale = d3.scaleLinear();
  #time = 0;
  #selected = -1;
  #f0Domain;
  #loudest;

  constructor(words, sound, seconds) {
    [this.#words, this.#sound, this.#seconds] = [words, sound, seconds];
    this.#unaligned = [...words.untranscribed, ...words.untimedSpans(seconds)];
    const [low, high] = [0.005, 0.995].map((share) =>
      d3.quantile(words.vowels, share, ([, , hertz]) => hertz),
    );
    this.#f0Domain = [low / 1.1, high * 1.1];
    this.#loudest = sound && d3.max(sound.decibels);
    this.#startAt(0);
  }

  timeAt(clientX) {
    return Math.max(0, this.#scale.invert(clientX - $("#timeline").getBoundingClientRect().left));
  }

  zoom(step) {
    this.#zoom = Math.max(0, Math.min(ZOOM_SECONDS.length - 1, this.#zoom - step));
    this.#startAt(this.#time - this.#length / 2);
    this.#drawLanes();
  }

  /** Brings the word into sight, with some seconds on each side. */
  select(place) {
    this.#selected = place;
    const end = (this.#time = this.#words.spanOf(place, this.#seconds)[1]);
    const [from, to] = this.#scale.domain();
    if (end < from + 0.2 * this.#length || end > to - 0.25 * this.#length)
      this.#startAt(end - 0.4 * this.#length);
    this.#drawLanes();
  }

  /** Turns the page when the playhead leaves it. */
  follow(seconds) {
    this.#time = seconds;
    const [from, to] = this.#scale.domain();
    if (seconds < from || seconds > to) {
      this.#startAt(seconds - 0.1 * this.#length);
      this.#drawLanes();
    }
    this.#placePlayhead();
  }

  draw() {
    this.#drawWhole();
    this.#drawLanes();
  }

  get #length() {
    return Math.min(ZOOM_SECONDS[this.#zoom], this.#seconds);
  }

  #startAt(seconds) {
    const from = Math.max(0, Math.min(seconds, this.#seconds - this.#length));
    this.#scale.domain([from, from + this.#length]);
  }

  #placePlayhead() {
    $("#playhead").hidden = !this.#sound;
    $("#playhead").style.transform = `translateX(${this.#scale(this.#time) - 1}px)`;
  }

  #drawWhole() {
    const words = this.#words;
    const doubts = route().rater
      ? []
      : words.doubtsLeft.map((place) => words.spanOf(place, this.#seconds)[1]);
    const strip = Plot.plot({
      width: $("#marks").clientWidth,
      height: 9,
      margin: 0,
      ariaLabel: "Doubts and unaligned stretches in the whole recording",
      x: { domain: [0, this.#seconds], axis: null },
      marks: [
        Plot.rect(this.#unaligned, { x1: "0", x2: "1", fill: colour("pale-orange"), inset: -0.5 }),
        Plot.dotX(doubts, { symbol: "triangle", r: 2.5, fill: colour("orange") }),
      ],
    });
    $("#marks").replaceChildren(strip);
  }

  #drawLanes() {
    const words = this.#words;
    const width = $("#timeline").clientWidth;
    const [from, to] = this.#scale.range([MARGINS.marginLeft, width - MARGINS.marginRight]).domain();
    const isInSight = ([start, end]) => end >= from && start <= to;
    const places = words.inTime.filter((place) => isInSight([words.starts[place], words.ends[place]]));
    const end = (place) => words.ends[place];
    const pause = { x1: end, x2: (place) => end(place) + words.pauses[place] };
    const clip = true;
    const behind = () => [
      Plot.rect(places.filter(words.hasPause), { ...pause, fill: "#e9e9e9", clip }),
      Plot.rect(this.#unaligned.filter(isInSight), { x1: "0", x2: "1", fill: colour("pale-orange"), clip }),
      Plot.ruleX(places.filter(words.endsSentence), {
        x: end,
        strokeWidth: 1.5,
        stroke: colour("quiet"),
        clip,
      }),
      Plot.ruleX(places.filter(words.isDoubtful), {
        x: end,
        stroke: colour("orange"),
        strokeWidth: 3,
        strokeDasharray: "4 3",
        clip,
      }),
      Plot.frame({ anchor: "bottom", stroke: colour("rule") }),
    ];
    const lane = (name, height, marks, options = {}) =>
      Plot.plot({
        ...MARGINS,
        width,
        height,
        marginTop: 2,
        marginBottom: 0,
        ariaLabel: name,
        style: { fontSize: "11px" },
        x: { domain: [from, to], axis: null },
        y: { axis: null },
        ...options,
        marks: [behind(), marks, Plot.text([name], { frameAnchor: "left", dx: -MARGINS.marginLeft })],
      });
    const ticks = {
      ticks: 8,
      tickFormat: (s) => clock(s) + (s % 1 ? (s % 1).toFixed(1).slice(1) : ""),
      label: null,
    };
    $("#lanes").replaceChildren(
      ...(this.#sound ? this.#soundLanes(lane, from, to, words.vowels.filter(isInSight)) : []),
      lane("Words", 50, this.#wordMarks(places), {
        marginBottom: 20,
        x: { domain: [from, to], ...ticks, tickSize: 3 },
      }),
    );
    this.#placePlayhead();
  }

  #soundLanes(lane, from, to, vowels) {
    const { peaks, decibels, frames_a_second: rate } = this.#sound;
    const frames = d3.range(Math.floor(from * rate), Math.min(peaks.length, Math.ceil(to * rate)));
    const x = (frame) => (frame + 0.5) / rate;
    const axis = { ticks: 2, tickSize: 2, tickFormat: "d", label: null, clamp: true, inset: 5 };
    const f0 = { x: ([start, end]) => (start + end) / 2, y: "2" };
    const isLinked = (vowel, index) => vowels[index + 1]?.[0] - vowel[1] < LONGEST_F0_LINK_SECONDS;
    const links = vowels.flatMap((vowel, index) =>
      isLinked(vowel, index) ? [vowel] : [vowel, [NaN, NaN, NaN]],
    );
    const waveform = Plot.areaY(frames, {
      x,
      y1: (f) => -peaks[f],
      y2: (f) => peaks[f],
      fill: "#4a5560",
      clip: true,
    });
    const pitch = [
      Plot.line(links, { ...f0, stroke: colour("blue"), strokeWidth: 1, strokeOpacity: 0.5, clip: true }),
      Plot.ruleY(vowels, { x1: "0", x2: "1", y: "2", stroke: colour("blue"), strokeWidth: 3, clip: true }),
    ];
    const intensity = Plot.line(frames, { x, y: (f) => decibels[f], strokeWidth: 1, clip: true });
    const f0Axis = { type: "log", domain: this.#f0Domain, ticks: d3.extent(d3.ticks(...this.#f0Domain, 6)) };
    const intensityAxis = { domain: [this.#loudest - INTENSITY_RANGE_DB, this.#loudest] };
    return [
      lane("Waveform", 44, waveform, { y: { domain: [-255, 255], axis: null } }),
      this.#words.vowels.length ? lane("F0\nHz", 56, pitch, { y: { ...axis, ...f0Axis } }) : "",
      lane("Intensity\ndB", 44, intensity, { y: { ...axis, ...intensityAxis } }),
    ];
  }

  #wordMarks(places) {
    const { starts, ends, pauses, shown, hasPause } = this.#words;
    const room = (start, end) => this.#scale(end) - this.#scale(start);
    const fitted = (place) => {
      const letters = Math.floor(room(starts[place], ends[place]) / LETTER_PIXELS);
      return shown[place].length <= letters + 1
        ? shown[place]
        : letters > 1
          ? `${shown[place].slice(0, letters - 1)}…`
          : "";
    };
    const box = {
      x1: (place) => starts[place],
      x2: (place) => ends[place],
      insetTop: 3,
      insetBottom: 3,
      clip: true,
    };
    const labelled = places.filter((place) => hasPause(place) && room(0, pauses[place]) > 5 * LETTER_PIXELS);
    return [
      Plot.rect(places, { ...box, fill: "#fff", stroke: "#b5b5b5" }),
      Plot.rect(
        places.filter((place) => place === this.#selected),
        { ...box, fill: colour("pale-blue"), stroke: colour("ink") },
      ),
      Plot.text(places, { x: (place) => (starts[place] + ends[place]) / 2, text: fitted, clip: true }),
      Plot.text(labelled, {
        x: (place) => ends[place] + pauses[place] / 2,
        text: (place) => `${pauses[place].toFixed(1)} s`,
        fill: colour("quiet"),
        clip: true,
      }),
    ];
  }
}

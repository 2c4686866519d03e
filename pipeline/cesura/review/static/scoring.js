const SCALE_STEPS = 20;

/** A recording whose words one person scores. */
class ScoredRecording extends EditedRecording {
  get edited() {
    return ["scores", this.words.scores];
  }

  actionOf(event) {
    const isPlain = !(event.ctrlKey || event.metaKey || event.altKey || event.repeat);
    return isPlain && scoreOfKey(event) !== undefined ? "score" : super.actionOf(event);
  }

  score(event) {
    if (this.selected < 0) {
      this.say("Select a word first, with a click or the arrow keys.");
      return;
    }
    this.change(event.type === "click" ? Number(event.target.value) : scoreOfKey(event));
    this.nextWord();
  }
}

/** By the key's place, since Shift gives each keyboard layout its own signs. */
function scoreOfKey({ key, code, shiftKey }) {
  if (key.toLowerCase() === "t") return 1;
  const digit = /^Digit\d$/.test(code) ? code.at(-1) : /^\d$/.test(key) && key;
  return digit ? (2 * Number(digit) + shiftKey) / SCALE_STEPS : undefined;
}

for (const score of d3.range(SCALE_STEPS + 1).map((step) => step / SCALE_STEPS)) {
  const button = make("button", { type: "button", value: score, className: bandOf(score) }, String(score));
  button.dataset.action = "score";
  $("#scale").append(button);
}

function showRater() {
  const { rater } = route();
  document.body.classList.toggle("is-scoring", Boolean(rater));
  $("#start-scoring").hidden = Boolean(rater);
  $("#rater").hidden = !rater;
  $("#rater b").textContent = rater ?? "";
  $("#stop-scoring").href = addressWith({ rater: "" });
}
addEventListener("hashchange", showRater);
showRater();

$("#start-scoring").onclick = () => $("#naming").showModal();
$("#naming [type=button]").onclick = () => $("#naming").close();
$("#naming form").onsubmit = async (event) => {
  event.preventDefault();
  try {
    const rater = await ask("rater", { rater: event.target.rater.value });
    $("#naming").close();
    $("#name-fault").textContent = "";
    location.hash = addressWith({ rater });
  } catch (error) {
    $("#name-fault").textContent = error.message;
  }
};

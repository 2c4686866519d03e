const OVERVIEW_PEAKS = 4000;

function decodeSound(sound) {
  const bytes = (text) => {
    const characters = atob(text);
    return new Uint8Array(characters.length).map((_, index) => characters.charCodeAt(index));
  };
  return { ...sound, peaks: bytes(sound.peaks), decibels: bytes(sound.decibels) };
}

/** With its peaks given, the player streams the audio, and never has to decode all of it. */
function createPlayer(sound, url) {
  const step = Math.ceil(sound.peaks.length / OVERVIEW_PEAKS);
  const peaks = d3
    .range(0, sound.peaks.length, step)
    .map((first) => d3.mean(sound.peaks.subarray(first, first + step)));
  const loudest = d3.max(peaks) || 1;
  const media = make("audio", { preload: "auto" });
  media.onerror = () =>
    media.isConnected && showAlert("The audio cannot be played. Run `cesura process` again.");
  $("#player").replaceChildren(media);
  return WaveSurfer.create({
    container: $("#player"),
    media,
    url,
    peaks: [peaks.map((peak) => peak / loudest)],
    duration: sound.seconds,
    height: 26,
    waveColor: "#9aa3ab",
    progressColor: "#4a5560",
    cursorColor: colour("ink"),
    cursorWidth: 2,
    audioRate: Number($("#speed").value),
  });
}

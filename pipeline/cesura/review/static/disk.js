/** The source of report.html: the files beside it. */
const source = {
  study: async (shown) => shown,

  async open(summary) {
    const folder = `recordings/${encodeURIComponent(summary.id)}`;
    const [view, sound] = await Promise.all([
      loadScript(`${folder}/report-words.js`),
      summary.features === "text" ? null : loadScript(`${folder}/report-sound.js`),
    ]);
    if (!view)
      throw new Error("Its files are missing. Keep report.html in the folder that `cesura process` wrote.");
    const words = new Words(view, summary.pause_seconds);
    const audioUrl = `${folder}/report-audio.flac`;
    return () => new RecordingView({ id: summary.id, words, sound: sound && decodeSound(sound), audioUrl });
  },
};

/** What the script holds, or null if there is no such file. */
function loadScript(src) {
  return new Promise((resolve) => {
    const script = make("script", { src });
    script.onload = script.onerror = () => {
      script.remove();
      resolve(script.content ?? null);
    };
    document.head.append(script);
  });
}

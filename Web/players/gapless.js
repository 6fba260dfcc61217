// Joins the songs of an album that run into each other, to the sample.
//
// An audio element needs a moment to start each song. So across such a join the sound comes from Web Audio, which keeps
// exact time, while the element plays along unheard and remains what everything else reads and controls.

/**
 * @typedef {object} Part A song, as Web Audio plays it.
 * @property {string} uri
 * @property {AudioBufferSourceNode} node
 * @property {number} start On the context's clock, where the song's beginning is or would have been.
 * @property {number} end
 */
/** @typedef {{ uri: string, blob: Blob }} Whole */

/** A locked phone suspends Web Audio, or cuts off a page whose element is silent. An iPad says that it is a Mac. */
export const allowsGapless =
  !/Android|iPhone|iPad/.test(navigator.userAgent) &&
  !(/Macintosh/.test(navigator.userAgent) && navigator.maxTouchPoints > 0);

/** In seconds. Decoded, ten minutes take 200 MB. */
export const LONGEST_JOINED = 15 * 60;
/** A song that begins more quietly than this, at -60 dB, has a gap of its own. */
const SILENCE = 0.001;
const FIRST_FRAMES = 512;
/** In seconds: how far ahead a start is scheduled, so that it is exact. */
const LEAD = 0.05;

/**
 * @param {HTMLAudioElement} element
 * @param {() => void} onTakeOver From now on, the element must be silent.
 */
export function makeGapless(element, onTakeOver) {
  /** @type {{ context: AudioContext, gain: GainNode } | null} */
  let output = null;
  /** @type {Part[]} The current song, and then the next if that is joined to it. */
  const parts = [];
  /** Counts what makes a join that is being prepared pointless. */
  let attempt = 0;
  let volume = 1;

  /** @param {number} sampleRate That of the songs, since resampling each by itself would click at the join. */
  function outputAt(sampleRate) {
    if (output && (parts.length > 0 || output.context.sampleRate === sampleRate)) return output;
    if (output) output.context.close();
    const context = new AudioContext({ sampleRate, latencyHint: "playback" });
    output = { context, gain: new GainNode(context, { gain: volume }) };
    output.gain.connect(context.destination);
    return output;
  }

  /**
   * @param {{ context: AudioContext, gain: GainNode }} destination
   * @param {string} uri
   * @param {AudioBuffer} buffer
   * @param {number} when
   */
  function schedule({ context, gain }, uri, buffer, when, from = 0) {
    const node = new AudioBufferSourceNode(context, { buffer });
    node.connect(gain);
    node.start(when, from);
    parts.push({ uri, node, start: when - from, end: when - from + buffer.duration });
  }

  /** @param {number} count So many parts stay. */
  function cut(count) {
    attempt += 1;
    for (const { node } of parts.splice(count)) node.stop();
    if (output && count === 0) output.context.suspend();
  }

  return {
    isSounding: () => parts.length > 0,
    /** Hands the sound back to the element. */
    stop: () => cut(0),
    /** Another song is to follow than was joined. */
    forgetNext: () => cut(Math.min(1, parts.length)),

    /** @param {number} value */
    setVolume(value) {
      volume = value;
      if (output) output.gain.gain.value = value;
    },

    /**
     * @param {{ uri: string, whole: () => Promise<Blob | null> }} current
     * @param {Whole} next
     * @param {number} sampleRate
     */
    async join(current, next, sampleRate) {
      if (parts.length > 1) return;
      const own = ++attempt;
      const decoder = new OfflineAudioContext(1, 1, sampleRate);
      /** @param {Blob} blob */
      const decode = async (blob) => decoder.decodeAudioData(await blob.arrayBuffer());
      const following = await decode(next.blob);
      const beginning = following.getChannelData(0).subarray(0, FIRST_FRAMES);
      if (own !== attempt || beginning.every((sample) => Math.abs(sample) < SILENCE)) return;
      const blob = parts.length === 0 && (await current.whole());
      const playing = blob ? await decode(blob) : null;
      if (own !== attempt) return;
      const destination = outputAt(sampleRate);
      await destination.context.resume();
      if (own !== attempt) return;
      const now = destination.context.currentTime;
      if (playing && element.currentTime + LEAD < playing.duration) {
        const when = Math.round((now + LEAD) * sampleRate) / sampleRate;
        const from = Math.round((element.currentTime + LEAD) * sampleRate) / sampleRate;
        schedule(destination, current.uri, playing, when, from);
        setTimeout(onTakeOver, LEAD * 1000);
      }
      if (parts.length === 1 && parts[0].end > now) schedule(destination, next.uri, following, parts[0].end);
    },

    /**
     * For when the element has reached a song's end. Returns where in the next one the sound is, or null unless that
     * is the one that was joined.
     * @param {string} uri
     */
    moveOn(uri) {
      if (!output || parts.length < 2 || parts[1].uri !== uri) return null;
      attempt += 1;
      parts.shift();
      return Math.max(0, output.context.currentTime - parts[0].start);
    },
  };
}

/** @typedef {import("../core/music.js").Song} Song */
/** @typedef {import("../core/music.js").Collection} Collection */
/** @typedef {"off" | "all" | "one"} Repeat */
/** @typedef {"off" | "radio" | "albums"} Autoplay What is added to a queue that runs out. */
/** @typedef {"0" | "1" | "oneshot"} Mode As MPD's `single` and `consume`: off, on, or on for this song only. */
/** @typedef {number | "song" | null} Sleep When the music pauses: in so many seconds, after this song, or never. */
/** @typedef {import("../core/music.js").Page<Song>} SongPage */
/**
 * @typedef {object} Playback
 * @property {Song | null} song
 * @property {number} position The song's, in the queue.
 * @property {number} length The queue's.
 * @property {boolean} isPlaying
 * @property {boolean} isStalled Whether it wants to play, but waits for the sound to arrive.
 * @property {number} elapsed
 * @property {boolean} isShuffled
 * @property {Repeat} repeat
 * @property {Mode} single
 * @property {Mode} consume
 * @property {Autoplay} autoplay
 * @property {Sleep} sleep
 * @property {boolean} canUndo
 * @property {number | null} volume From 0 to 100. Null where it cannot be set.
 * @property {string} error
 */
/**
 * Announces "playback" and "queue" when they change.
 * @typedef {object} Player
 * @property {() => Playback} state
 * @property {() => unknown} toggle
 * @property {() => unknown} next
 * @property {() => unknown} previous
 * @property {(seconds: number) => unknown} seek
 * @property {(isShuffled: boolean) => unknown} setShuffled
 * @property {(repeat: Repeat) => unknown} setRepeat
 * @property {Autoplay[]} autoplayModes
 * @property {(autoplay: Autoplay) => unknown} setAutoplay
 * @property {(mode: "single" | "consume") => unknown} [switchOff] For a player on which other clients can set these.
 * @property {(sleep: Sleep) => unknown} setSleep
 * @property {(volume: number) => unknown} setVolume
 * @property {(songs: Collection, how: { from?: number, shuffles?: boolean }) => Promise<unknown>} play
 * @property {(song: Song) => Promise<unknown>} startRadio The current song goes on from where it is.
 * @property {(songs: Collection, isNext: boolean) => Promise<unknown>} enqueue
 * @property {(start: number, end: number) => Promise<SongPage>} queue
 * @property {(start: number, end: number) => Promise<SongPage>} upcoming What follows the current song, in play order.
 * @property {(song: Song) => unknown} playQueued
 * @property {(song: Song, position: number) => unknown} move
 * @property {(song: Song) => unknown} remove
 * @property {() => unknown} clear
 * @property {(other: Player) => Promise<unknown>} takeOver Goes on with the other's queue, from where that is.
 * @property {() => unknown} undo Brings back the queue that `play`, `startRadio`, `clear` or `takeOver` last ended.
 * @property {(playlist: string) => Promise<unknown>} save
 */

/** A tap on a song in a long list, other than a playlist in the room, queues this many before and after it. */
export const NEIGHBOURS = 500;
/** Later in a song than this, "previous" starts it again. */
export const RESTART_SECONDS = 3;

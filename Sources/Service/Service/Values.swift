import Library
import Listening
import Matching
import Playback
import SongLists
import Store

// The values of the layers below that a session hands out. A front end cannot import those layers, so these names are
// all that it can reach of them. None of them can change what is stored.

/// All that can be seen of a room: its queue, options and outputs, and what plays.
public typealias RoomState = PartitionState
public typealias RoomQueue = PlayQueue
public typealias RoomQueueReader = QueueEntries.Reader
public typealias RoomProgress = PlaybackProgress
/// Songs or a folder's entries, fetched batch by batch.
public typealias SongListing = Listing
public typealias SongListingBatch = Batch
public typealias SongTally = Tally
public typealias AlbumsAndArtists = Catalog
public typealias LibraryTotals = LibraryStatistics
public typealias ResolvedPlaylistEntry = PlaylistItem
public typealias PlaylistSaveMode = StoredPlaylists.SaveMode
public typealias StickerSearch = StickerRepository.Search
public typealias SourceJob = SourceActivity
public typealias AnalysisStatus = AnalysisProgress

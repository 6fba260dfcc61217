// FFmpeg, loaded on first use: linking it would cost every server 20 MB of memory and a slow start.
#pragma once

#include <libavcodec/avcodec.h>
#include <libavfilter/avfilter.h>
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavformat/avformat.h>
#include <libavutil/aes.h>
#include <libavutil/opt.h>
#include <libavutil/tx.h>
#include <stdbool.h>

#define RONDO_FFMPEG_FUNCTIONS(F) \
    F(av_dict_free) F(av_dict_get) F(av_dict_set) F(av_find_best_stream) F(av_find_input_format) \
    F(av_frame_alloc) F(av_frame_free) F(av_free) F(av_log_set_level) F(av_malloc) \
    F(av_packet_alloc) F(av_packet_free) F(av_packet_unref) F(av_read_frame) F(av_seek_frame) F(av_strerror) \
    F(avcodec_alloc_context3) F(avcodec_flush_buffers) F(avcodec_free_context) F(avcodec_open2) \
    F(avcodec_parameters_to_context) F(avcodec_receive_frame) F(avcodec_send_packet) \
    F(avformat_alloc_context) F(avformat_close_input) F(avformat_find_stream_info) F(avformat_open_input) \
    F(avformat_index_get_entry) F(avio_alloc_context) F(avio_context_free) F(avio_size) \
    F(av_channel_layout_default) F(av_frame_get_buffer) F(av_frame_make_writable) F(av_packet_rescale_ts) \
    F(av_write_frame) F(avcodec_find_encoder_by_name) F(avcodec_parameters_from_context) F(avcodec_receive_packet) \
    F(avcodec_send_frame) F(avformat_alloc_output_context2) F(avformat_free_context) F(avformat_new_stream) \
    F(avformat_write_header) F(av_aes_alloc) F(av_aes_init) F(av_aes_crypt) \
    F(av_write_trailer) F(av_new_packet) F(avcodec_find_decoder_by_name)

typedef struct {
#define RONDO_FIELD(name) __typeof__(name) *name;
    RONDO_FFMPEG_FUNCTIONS(RONDO_FIELD)
#undef RONDO_FIELD
} FFmpegFunctions;

/// Returns null, or the reason why the library could not be loaded.
const char *rondo_load_ffmpeg(FFmpegFunctions *functions);

typedef struct {
    __typeof__(av_tx_init) *av_tx_init;
    __typeof__(av_tx_uninit) *av_tx_uninit;
} TransformFunctions;

/// Loads libavutil alone, which is much quicker. Returns null, or the reason why it could not be loaded.
const char *rondo_load_transforms(TransformFunctions *functions);

#define RONDO_FILTER_FUNCTIONS(F) \
    F(avfilter_get_by_name) F(avfilter_graph_alloc) F(avfilter_graph_free) F(avfilter_graph_create_filter) \
    F(avfilter_graph_parse_ptr) F(avfilter_graph_config) F(avfilter_inout_alloc) F(avfilter_inout_free) F(avfilter_link) \
    F(av_buffersrc_add_frame) F(av_buffersink_get_frame) F(av_strdup) F(av_frame_unref) F(av_channel_layout_from_mask)

typedef struct {
#define RONDO_FIELD(name) __typeof__(name) *name;
    RONDO_FILTER_FUNCTIONS(RONDO_FIELD)
#undef RONDO_FIELD
} FilterFunctions;

/// Loads libavfilter, which brings many more libraries. Returns null, or the reason why it could not be loaded.
const char *rondo_load_filters(FilterFunctions *functions);

/// Fills `target` in its own size and pixel format, with libswscale. Returns null, or the reason for a failure.
const char *rondo_scale_frame(const AVFrame *source, AVFrame *target);

/// Something that a demuxer has asked for and reads through `read`. It resolves a list's entries against `location`.
/// Returns null if memory runs out.
AVIOContext *rondo_resource_open(const FFmpegFunctions *av, const char *location,
                                 int (*read)(void *owner, uint8_t *bytes, int count), void *owner);
/// Returns its owner.
void *rondo_resource_close(const FFmpegFunctions *av, AVIOContext *access);

// Macros that Swift cannot import.
static const int rondo_av_end_of_file = AVERROR_EOF;
static const int rondo_av_invalid_data = AVERROR_INVALIDDATA;
static const int64_t rondo_av_no_timestamp = AV_NOPTS_VALUE;

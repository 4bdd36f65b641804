#include "app/export/message.h"

#include <string.h>

enum { ITEM_PLAIN_SIZE = offsetof(struct item, texts) };

/* The info is the items' plain parts; the data is their texts, and then the inputs. */
void message_pack_items(const struct item_list *list, struct job_result *result)
{
    for (size_t i = 0; i < list->count; i++) {
        buffer_append(&result->info, &list->items[i], ITEM_PLAIN_SIZE);
        strings_pack(&(struct strings){(char **)list->items[i].texts, ITEM_TEXTS}, &result->data);
    }
    strings_pack(&list->inputs, &result->data);
}

void message_unpack_items(struct item_list *list, const struct destination *destination, const struct source *source,
                          const struct job_result *result)
{
    const char *text = buffer_text(&result->data), *end = text + result->data.size;
    for (size_t i = 0; i < result->info.size / ITEM_PLAIN_SIZE; i++) {
        const char *texts[ITEM_TEXTS];
        for (size_t j = 0; j < ITEM_TEXTS; j++, text += strlen(text) + 1)
            texts[j] = arena_strdup(&list->arena, text);
        struct item *item = item_list_add(list, destination, source, texts[ITEM_SHOT], texts[ITEM_VARIANT]);
        memcpy(item, result->info.data + i * ITEM_PLAIN_SIZE, ITEM_PLAIN_SIZE);
        memcpy((void *)item->texts, (const void *)texts, sizeof texts);
    }
    strings_unpack(&list->inputs, text, (size_t)(end - text));
    if (!list->count)
        item_list_add(list, destination, source, "", "")->error = result->error;
}

void message_pack_frame(const struct frame_report *report, const struct encode_options *file, struct job_result *result)
{
    static const char *const attached[] = {NOTE_INPUTS, NOTE_FRAME, NOTE_INCOMPLETE};
    buffer_append(&result->info, report, sizeof *report);
    for (size_t i = 0; file && file->codec == &codec_npy && i < COUNT_OF(attached); i++) {
        char *pair[] = {(char *)attached[i], (char *)note_get(file, attached[i])};
        strings_pack(&(struct strings){pair, pair[1] ? 2 : 0}, &result->info);
    }
}

struct frame_report message_unpack_frame(const struct job_result *result, struct strings *notes)
{
    struct frame_report report;
    memcpy(&report, result->info.data, sizeof report);
    if (notes)
        strings_unpack(notes, result->info.data + sizeof report, result->info.size - sizeof report);
    return report;
}

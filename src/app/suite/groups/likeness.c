#include "app/suite/groups/likeness.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    KNOTS = 3 * CHANGE_BANDS,
    MOST_TRIED = 64, /* clusters that a test is held against, so that time grows only with the tests */
    FEW_TESTS = 10,  /* among fewer, nothing can be said of what is usual */
};

struct knot {
    int from, to; /* levels; from is -1 if the picture has none in this band */
};

/* A change, ready to compare. */
struct trait {
    struct member *member;
    const struct change_figures *change;
    enum { BY_KIND, BY_CURVES, BY_SHIFT } way;
    struct knot knots[KNOTS];
    double slack; /* the share by which two curves' rises may differ */
    int detail;   /* how much is known of it; the best known lead the clusters */
    uint64_t cells;
    double measure; /* by which a cluster is split at its gaps */
    size_t cluster;
};

static int read_curves(const char *text, struct knot knots[KNOTS])
{
    int count = 0;
    for (int i = 0; i < KNOTS; i++) {
        char digits[5] = "";
        bool is_known = text && strnlen(text, 4) == 4 && strspn(memcpy(digits, text, 4), "0123456789abcdef") == 4;
        int both = is_known ? (int)strtol(digits, NULL, 16) : 0;
        knots[i] = (struct knot){is_known ? both >> 8 : -1, both & UINT8_MAX};
        text = is_known ? text + 4 : text && *text ? text + 1 : NULL;
        count += is_known;
    }
    return count;
}

static bool knots_agree(struct knot a, struct knot b, double slack)
{
    int first = a.to - a.from, second = b.to - b.from, apart = abs(a.from - b.from);
    bool is_clipped = MAX(a.to, b.to) >= UINT8_MAX - 2 || MIN(a.to, b.to) <= 2;
    /* Near black, a curve may be of any steepness. */
    if (a.from < 16 && (a.from - b.from) * (a.to - b.to) > 0)
        return true;
    return abs(first - second) <= 2 + slack * MAX(abs(first), abs(second)) + apart * (is_clipped ? 1.5 : 0.3);
}

static bool is_rough(const struct change_figures *change)
{
    return change->residual > 0.5 + change->levels / 8 && !change->cells;
}

/* They are compared at the levels that both pictures have. */
static bool curves_agree(const struct trait *a, const struct trait *b)
{
    int shared = 0, agreed = 0;
    bool same_kind = text_equal(a->change->kind, b->change->kind);
    for (int c = 0; c < 3; c++) {
        int count = 0, good = 0;
        for (int i = c * CHANGE_BANDS; i < (c + 1) * CHANGE_BANDS; i++) {
            bool both = a->knots[i].from >= 0 && b->knots[i].from >= 0;
            count += both;
            good += both && knots_agree(a->knots[i], b->knots[i], a->slack);
        }
        if (2 * good < count)
            return false;
        shared += count;
        agreed += good;
    }
    return 4 * agreed >= 3 * shared && (same_kind || shared >= 2);
}

static double width_of(const struct trait *trait)
{
    const struct figures *figures = trait->member->result->comparison;
    return figures && figures->actual_size.width > 0 ? figures->actual_size.width : 1;
}

/* In pixels, or as shares of the pictures' widths. */
static bool shifts_agree(const struct trait *leader, const struct trait *other)
{
    double x = other->change->shift->right, y = other->change->shift->down, length = fmax(hypot(x, y), 1);
    const double scales[] = {1, width_of(other) / width_of(leader)};
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        double dx = leader->change->shift->right * scales[i], dy = leader->change->shift->down * scales[i];
        double miss = other->change->shift_is_least ? fabs((dx * x + dy * y) / length - length) : hypot(dx - x, dy - y);
        if (dx * x + dy * y > 0 && miss <= 0.5 + 0.5 * fmax(scales[i], 1) + 0.25 * length)
            return true;
    }
    return false;
}

static uint64_t with_neighbours(uint64_t cells)
{
    const uint64_t first_column = 0x0101010101010101U;
    cells |= (cells & ~first_column) >> 1 | (cells << 1 & ~first_column);
    return cells | cells >> CHANGE_CELLS | cells << CHANGE_CELLS;
}

static bool same_text(const char *a, const char *b)
{
    return text_equal(a ? a : "", b ? b : "");
}

static bool are_alike(const struct trait *leader, const struct trait *other)
{
    const struct change_figures *a = leader->change, *b = other->change;
    if (leader->way != other->way || !same_text(a->fill, b->fill) || leader->cells & ~with_neighbours(other->cells) ||
        other->cells & ~with_neighbours(leader->cells))
        return false;
    if (leader->way == BY_SHIFT)
        return shifts_agree(leader, other);
    if (text_equal(a->kind, b->kind) && same_text(a->colour, b->colour) &&
        (leader->way == BY_KIND || a->colour || (is_rough(a) && is_rough(b))))
        return true;
    return leader->way == BY_CURVES && curves_agree(leader, other);
}

static int compare_details(const void *first, const void *second)
{
    const struct trait *a = first, *b = second;
    return a->detail != b->detail ? b->detail - a->detail : (a->member > b->member) - (a->member < b->member);
}

static void make_traits(struct members members, bool shares_cause, struct trait *traits)
{
    size_t moved = 0, toned = 0;
    for (size_t i = 0; i < members.count; i++) {
        const struct change_figures *change = members.items[i].result->change;
        moved += change->shift && !change->curves;
        toned += change->curves && !change->shift;
    }
    for (size_t i = 0; i < members.count; i++) {
        const struct change_figures *change = members.items[i].result->change;
        bool is_moved = change->shift &&
                        (!change->curves || moved > toned || (moved == toned && text_equal(change->kind, "moved")));
        struct trait *trait = &traits[i];
        *trait = (struct trait){&members.items[i], change, is_moved ? BY_SHIFT : change->curves ? BY_CURVES : BY_KIND};
        trait->detail = is_moved ? !change->shift_is_least : read_curves(change->curves, trait->knots);
        trait->slack = shares_cause ? 0.5 : 0.3;
        trait->cells = change->cells ? strtoull(change->cells, NULL, 16) : 0;
    }
    qsort(traits, members.count, sizeof *traits, compare_details);
}

/* Each joins the largest cluster whose leader it is like. A cluster is known by its leader's index. */
static void follow_leaders(struct trait *traits, size_t count, size_t *sizes)
{
    size_t leaders[MOST_TRIED], known = 0;
    for (size_t i = 0; i < count; i++) {
        size_t at = 0;
        while (at < known && !are_alike(&traits[leaders[at]], &traits[i]))
            at++;
        if (at == known) {
            known += known < MOST_TRIED;
            leaders[at = known - 1] = i;
        }
        size_t leader = traits[i].cluster = leaders[at];
        sizes[leader]++;
        for (int k = 0; k < KNOTS; k++)
            if (traits[leader].knots[k].from < 0)
                traits[leader].knots[k] = traits[i].knots[k];
        for (; at && sizes[leaders[at - 1]] <= sizes[leader]; at--)
            leaders[at] = leaders[at - 1];
        leaders[at] = leader;
    }
}

/* Whether one edit could well do this to one picture, and something else to another. */
static bool depends_on_picture(const struct trait *trait)
{
    static const char *const kinds[] = {"brighter", "darker", "colour", "contrast", "background", "alpha",
                                        "moved",    "local",  "edges",  "faint",    "pattern"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (text_equal(trait->change->kind, kinds[i]))
            return !trait->change->fill;
    return false;
}

/* Where many are like no other, being so is not odd. They then go by their kind alone, or with a shared cause, all
 * together. But if one tone or shift explains most of the tests, the others are odd however many they are. */
static void join_scattered(struct trait *traits, size_t count, const size_t *sizes, bool shares_cause)
{
    size_t scattered = 0, clusters = 0, few = MAX(2, count / 8);
    for (size_t i = 0; i < count; i++) {
        bool is_scattered = depends_on_picture(&traits[i]) && sizes[traits[i].cluster] <= few;
        scattered += is_scattered;
        clusters += is_scattered && traits[i].cluster == i;
        if (2 * sizes[i] > count && traits[i].way != BY_KIND && !is_rough(traits[i].change))
            return;
    }
    if (count < FEW_TESTS || clusters < 4 || 5 * scattered < count)
        return;
    const struct trait *firsts[MOST_TRIED];
    size_t known = 0;
    for (size_t i = 0; i < count; i++) {
        if (!depends_on_picture(&traits[i]))
            continue;
        size_t at = 0;
        while (at < known && !shares_cause && !text_equal(firsts[at]->change->kind, traits[i].change->kind))
            at++;
        if (at == known)
            firsts[known++] = &traits[i];
        traits[i].cluster = count + at;
    }
}

static int compare_measures(const void *first, const void *second)
{
    const struct trait *a = first, *b = second;
    if (a->cluster != b->cluster)
        return a->cluster < b->cluster ? -1 : 1;
    return (a->measure > b->measure) - (a->measure < b->measure);
}

/* Sets apart those that changed far more than the rest of their cluster, or that its tone or shift fits far worse. */
static void split_at_gaps(struct trait *traits, size_t count)
{
    const double gap = 2.2, wide_gap = 5;
    for (size_t i = 0; i < count; i++) {
        bool has_model = traits[i].way != BY_KIND && traits[i].cluster < count;
        traits[i].measure = has_model ? 1 + traits[i].change->residual / (0.75 + traits[i].change->levels / 25)
                                      : 3 + traits[i].change->strength;
        traits[i].measure = traits[i].measure > 0 ? traits[i].measure : 0;
    }
    qsort(traits, count, sizeof *traits, compare_measures);
    for (size_t i = 0, cluster = 0, first = 0, end = 0; i < count; i++) {
        if (i == end)
            for (first = i; end < count && traits[end].cluster == traits[i].cluster;)
                end++;
        bool are_few = end - i <= MAX(1, (end - first) / 4);
        cluster += i == first || traits[i].measure > (are_few ? gap : wide_gap) * traits[i - 1].measure;
        traits[i].member->cluster = cluster;
    }
}

void likeness_cluster(struct members members, bool shares_cause)
{
    struct trait *traits = memory_zeroed(members.count, sizeof *traits);
    size_t *sizes = memory_zeroed(members.count, sizeof *sizes);
    make_traits(members, shares_cause, traits);
    follow_leaders(traits, members.count, sizes);
    join_scattered(traits, members.count, sizes, shares_cause);
    split_at_gaps(traits, members.count);
    free(sizes);
    free(traits);
}

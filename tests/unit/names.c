/* Paths, patterns, test names and shares of work. */
#include <stdlib.h>
#include <string.h>

#include "app/export/options/pattern.h"
#include "app/files/output.h"
#include "app/jobs/shard.h"
#include "app/suite/name.h"
#include "base/files/path.h"
#include "base/system/machine.h"
#include "unit.h"

TEST(patterns_number_frames_and_refuse_the_rest_of_printf)
{
    static const char *const good[][2] = {
        {"%04d.png", "0007.png"}, {"a/%d.png", "a/7.png"}, {"100%%/%02d%%.png", "100%/07%.png"}};
    static const char *const bad[] = {"%d%d.png", "%s%04d.png", "%n%d.png", "%4d.png", "%0999999999999999999999d.png",
                                      "%d%"};
    struct arena arena = {0};
    struct numbered pattern;
    struct error err;
    for (size_t i = 0; i < COUNT_OF(good); i++) {
        assert_true(pattern_parse(&arena, good[i][0], &pattern, &err));
        assert_string_equal(numbered_name(&arena, &pattern, 7), good[i][1]);
    }
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(pattern_parse(&arena, bad[i], &pattern, &err));
    arena_finish(&arena);
}

TEST(a_test_name_cannot_leave_its_folder)
{
    static const char *const bad[] = {"",    "/etc/x", "../x", "a/../../x", "a//b",
                                      "a/.", "a\\b",   "a\nb", "a\033b",    "a\xff"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(test_name_is_safe(bad[i]));
    assert_true(test_name_is_safe("a b/größe <1>/..x"));
}

TEST(paths_normalise_and_relate)
{
    struct arena arena = {0};
    assert_string_equal(path_normalise(&arena, "a//b/./../../../c/"), "../c");
    assert_string_equal(path_normalise(&arena, "/../a"), "/a");
    assert_string_equal(path_relative(&arena, "/a/bc", "/a/b/c"), "../b/c");
    assert_true(path_has_extension("a.b/C.GLB", ".obj .glb"));
    assert_false(path_has_extension("a.glb/c", ".glb"));
    arena_finish(&arena);
}

TEST(shards_are_disjoint_even_and_whole)
{
    for (int round = 0; round < 200; round++) {
        size_t total = unit_random(50), next = 3;
        int shards = 1 + (int)unit_random(12);
        for (int index = 1; index <= shards; index++) {
            size_t first = 3, count = total;
            shard_narrow((struct shard){index, shards}, &first, &count);
            assert_int_equal(first, next);
            assert_in_range(count, total / (size_t)shards, total / (size_t)shards + 1);
            next += count;
        }
        assert_int_equal(next, 3 + total);
    }
}

TEST(a_container_quota_limits_the_cores)
{
    static const char *const files[][2] = {{"a/cpu.max", "250000 100000\n"},
                                           {"a/b/cpu.max", "max 100000\n"},
                                           {"cpu,cpuacct/old/cpu.cfs_quota_us", "50000\n"},
                                           {"cpu,cpuacct/old/cpu.cfs_period_us", "100000\n"}};
    char root[] = "/tmp/glshot-test-XXXXXX";
    struct arena arena = {0};
    struct error err;
    assert_non_null(mkdtemp(root));
    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_true(
            output_save(path_join(&arena, root, files[i][0]), OUTPUT_DERIVED, files[i][1], strlen(files[i][1]), &err));
    assert_int_equal(machine_cpu_quota(root, "0::/a/b\n"), 3);
    assert_int_equal(machine_cpu_quota(root, "4:cpu,cpuacct:/old\n"), 1);
    assert_int_equal(machine_cpu_quota(root, "0::/free\n"), 0);
    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_true(output_remove("/tmp", path_join(&arena, path_name(root), files[i][0]), &err));
    arena_finish(&arena);
}

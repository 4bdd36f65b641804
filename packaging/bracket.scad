// The manual's part: a bracket for a bearing. `revised` widens the seat and adds a rib.
revised = false;
$fn = 96;
seat = revised ? 25 : 22;

difference() {
    union() {
        linear_extrude(6) offset(5) square([54, 26], center = true);
        hull() {
            translate([0, 14, 25]) rotate([90, 0, 0]) cylinder(r = 16, h = 12);
            translate([-18, 2, 0]) cube([36, 12, 6]);
        }
        if (revised) hull() {
            translate([-2, -14, 0]) cube([4, 16, 6]);
            translate([-2, 1, 0]) cube([4, 2, 11.5]);
        }
    }
    translate([0, 15, 25]) rotate([90, 0, 0]) cylinder(d = 16, h = 14);
    translate([0, 9, 25]) rotate([90, 0, 0]) cylinder(d = seat, h = 8);
    for (x = [-25, 25], y = [-11, 11]) translate([x, y, -1]) {
        cylinder(d = 4.5, h = 8);
        translate([0, 0, 4]) cylinder(d = 8.5, h = 4);
    }
}

/* From parts to the host's nodes, meshes and surfaces. */
#include <algorithm>
#include <set>
#include <unordered_set>

#include "import/cad/module/meshing.h"
#include "import/cad/module/shapes.h"

namespace
{
/* A mesh's greatest error, as a share of the model's diagonal and of its own body's. The first is half a pixel where
 * the model spans 2,000; the second is for a body that is looked at alone. */
const double MODEL_SHARE = 1.0 / 4000, BODY_SHARE = 1.0 / 500;

/* Beyond this many times its size from the origin, floats would lose a body's shape. */
const double FAR = 1000;

/* What an instance gets from those above it. */
struct Context {
    Matrix to_model;
    Colour inherited;
    Colour forced; /* the instance's own, which beats that of its solids but not of their faces */
    std::map<Key, Style> items;
};

struct Node {
    std::string name;
    int parent;
    Matrix matrix;
};

struct Placed {
    Body *body;
    Bnd_Box box;
    gp_XYZ origin;
    double scale;             /* the largest of its instances' */
    std::vector<size_t> ends; /* of each patch's vertices */
};

/* Which body, and a colour for each of its patches. */
using Look = std::pair<size_t, std::vector<Colour>>;

Colour first_of(std::initializer_list<Colour> colours)
{
    for (const Colour &colour : colours)
        if (colour)
            return colour;
    return {};
}

/* A body's patches as one mesh of floats. It has no triangle whose corners meet, and no vertex that is unused. */
struct Joined {
    std::vector<float> points, normals;
    std::vector<uint32_t> indices, edges;
    std::set<uint32_t> listed; /* edges that an earlier patch had */

    void add(const Patch &patch, const gp_XYZ &origin, size_t corners)
    {
        const Mesh &mesh = patch.mesh;
        std::vector<std::array<float, 3>> rounded(mesh.points.size() / 3);
        for (size_t i = 0; i < mesh.points.size(); i++)
            rounded[i / 3][i % 3] = float(mesh.points[i] - origin.GetData()[i % 3]) + 0.0F;
        std::vector<uint32_t> rows(rounded.size(), UINT32_MAX);
        std::vector<bool> on_edge(rounded.size());
        for (auto [number, from, to] : patch.edges)
            on_edge[from] = on_edge[to] = true;
        std::set<std::pair<uint32_t, uint32_t>> sides;
        for (size_t i = 0; i < mesh.indices.size(); i += corners) {
            const uint32_t *at = &mesh.indices[i];
            if (rounded[at[0]] == rounded[at[1]] ||
                (corners == 3 && (rounded[at[0]] == rounded[at[2]] || rounded[at[1]] == rounded[at[2]])))
                continue;
            for (size_t c = 0; c < corners; c++) {
                uint32_t vertex = at[c], next = at[(c + 1) % corners];
                if (rows[vertex] == UINT32_MAX) {
                    rows[vertex] = points.size() / 3;
                    points.insert(points.end(), rounded[vertex].begin(), rounded[vertex].end());
                    for (size_t k = 0; corners == 3 && k < 3; k++)
                        normals.push_back(mesh.normals.empty() ? 0 : mesh.normals[vertex * 3 + k]);
                }
                indices.push_back(rows[vertex]);
                if (on_edge[vertex] && on_edge[next])
                    sides.insert(std::minmax(vertex, next));
            }
        }
        std::set<uint32_t> own;
        for (auto [number, from, to] : patch.edges) {
            if (listed.count(number) || !sides.erase(std::minmax(from, to)))
                continue;
            own.insert(number);
            edges.insert(edges.end(), {rows[from], rows[to]});
        }
        listed.merge(own);
    }
};

class Placer
{
  public:
    Placer(Assembly &of, const std::string &file) : assembly(of), host(of.host), path(file)
    {
    }

    void place(const Part &part, int parent, const Matrix &matrix, Context context)
    {
        Level level(assembly, path);
        int node = add_node(part.name, parent, matrix);
        context.to_model = context.to_model * matrix;
        context.inherited = first_of({context.forced, part.colour, context.inherited});
        for (const auto &body : part.bodies)
            place_body(*body, part, node, context);
        for (const Instance &instance : part.instances) {
            above.insert(instance.key);
            place_instance(instance, node, context);
            above.erase(above.find(instance.key));
        }
    }

    bool hand_over()
    {

        std::vector<size_t> meshes;
        size_t mesh_count = 0, surface_count = 0;
        for (Placed &placed : bodies)
            meshes.push_back(add_mesh(placed) ? mesh_count++ : SIZE_MAX);
        report_lost();
        if (!mesh_count)
            return false;
        for (const Node &node : nodes)
            host.add_node(host.user, node.name.c_str(), node.parent, node.matrix.GetData());
        std::map<const Look *, size_t> surfaces;
        for (auto [node, look] : uses) {
            if (meshes[look->first] == SIZE_MAX)
                continue;
            if (surfaces.insert({look, surface_count}).second) {
                add_surface(*look, meshes[look->first]);
                surface_count++;
            }
            host.add_part(host.user, node, surfaces[look]);
        }
        return true;
    }

  private:
    Assembly &assembly;
    const cad_host &host;
    std::string path;
    std::vector<Node> nodes;
    std::vector<Placed> bodies;
    std::map<const Body *, size_t> numbers;
    std::set<Look> looks;
    std::vector<std::pair<int, const Look *>> uses;
    std::unordered_multiset<Key> above;
    size_t count = 0;
    Bnd_Box bounds;

    void count_one()
    {
        if (++count > CAD_MAX_NODES)
            throw Refusal{CAD_PAST_LIMIT, path, std::to_string(CAD_MAX_NODES) + " nodes and meshes"};
    }

    int add_node(const std::string &name, int parent, const Matrix &matrix)
    {
        count_one();
        nodes.push_back({name, parent, matrix});
        return int(nodes.size()) - 1;
    }

    void place_instance(const Instance &instance, int parent, Context context)
    {
        Style style = instance.style;
        for (auto [at, end] = assembly.overrides.equal_range(instance.key); at != end; ++at) {
            const Override &over = at->second;
            if (!std::all_of(over.instances.begin(), over.instances.end(), [&](Key key) { return above.count(key); }))
                continue;
            Style &target = over.item ? context.items[over.item] : style;
            target = {first_of({over.style.colour, target.colour}), over.style.hidden || target.hidden};
        }
        if (assembly.hides(style.hidden))
            return count_one();
        context.forced = style.colour;
        if (!instance.name.empty())
            parent = add_node(instance.name, parent, Matrix());
        place(*instance.part, parent, instance.matrix, std::move(context));
    }

    size_t number_of(Body &body)
    {
        auto [at, added] = numbers.insert({&body, bodies.size()});
        if (!added)
            return at->second;
        Placed placed = {&body, body_bounds(body), {}, 0, {}};
        if (!placed.box.IsVoid()) {
            gp_XYZ corner = placed.box.CornerMin().XYZ();
            if (!(corner.Modulus() + sqrt(placed.box.SquareExtent()) < 1e15))
                throw Refusal{CAD_DAMAGED, body.path, "a vertex is past the limit of 1e15"};
            /* It has to be a number that a float holds. */
            for (int c = 1; c <= 3 && corner.Modulus() > FAR * sqrt(placed.box.SquareExtent()); c++) {
                volatile float nearest = float(corner.Coord(c));
                placed.origin.SetCoord(c, nearest);
            }
        }
        bodies.push_back(placed);
        return at->second;
    }

    void place_body(Body &body, const Part &part, int node, const Context &context)
    {
        auto style_of = [&](Key key) { return context.items.count(key) ? context.items.at(key) : Style{}; };
        count_one();
        if (!body.patches.empty() && assembly.hides(style_of(body.patches[0].item).hidden))
            return;
        Look look = {number_of(body), {}};
        for (const Patch &patch : body.patches)
            look.second.push_back(first_of({style_of(patch.key).colour, patch.own, style_of(patch.item).colour,
                                            context.forced, patch.whole, context.inherited}));
        Placed &placed = bodies[look.first];
        for (int c = 0; c < 3; c++)
            placed.scale = std::max(placed.scale, context.to_model.GetColumn(c).xyz().Modulus());
        for (int i = 0; i < 8 && !placed.box.IsVoid(); i++) {
            gp_Pnt ends[] = {placed.box.CornerMin(), placed.box.CornerMax()};
            auto at =
                context.to_model * NCollection_Vec4<double>(ends[i & 1].X(), ends[i / 2 & 1].Y(), ends[i / 4].Z(), 1);
            bounds.Update(at.x(), at.y(), at.z());
        }
        Matrix shift;
        shift.SetColumn(3, NCollection_Vec3<double>(placed.origin.X(), placed.origin.Y(), placed.origin.Z()));
        bool named = !body.name.empty() && part.bodies.size() + part.instances.size() > 1;
        if (named || !shift.IsIdentity())
            node = add_node(named ? body.name : "", node, shift);
        uses.push_back({node, &*looks.insert(std::move(look)).first});
    }

    /* A power of two, so that a change to one part of a model seldom changes the mesh of the rest. */
    double deflection_for(const Placed &placed) const
    {
        double wanted = std::min(sqrt(bounds.SquareExtent()) * MODEL_SHARE / placed.scale,
                                 sqrt(placed.box.SquareExtent()) * BODY_SHARE);
        return exp2(floor(log2(wanted > 1e-6 ? wanted : 1e-6)));
    }

    bool add_mesh(Placed &placed)
    {
        Body &body = *placed.body;
        if (placed.box.IsVoid()) {
            body.lost += body.patches.size();
            return false;
        }
        mesh_body(body, deflection_for(placed), host);
        Joined joined;
        bool lines = body.kind == Body::CURVES;
        for (Patch &patch : body.patches) {
            joined.add(patch, placed.origin, lines ? 2 : 3);
            placed.ends.push_back(joined.points.size() / 3);
            patch.mesh = {};
        }
        static const uint32_t none = 0;
        cad_mesh mesh = {lines,
                         joined.points.size() / 3,
                         joined.indices.size(),
                         joined.edges.size() / 2,
                         joined.points.data(),
                         lines ? nullptr : joined.normals.data(),
                         joined.indices.data(),
                         body.kind != Body::EXACT ? nullptr
                         : joined.edges.empty()   ? &none
                                                  : joined.edges.data()};
        if (mesh.rows)
            host.add_mesh(host.user, &mesh);
        return mesh.rows;
    }

    void add_surface(const Look &look, size_t mesh)
    {
        const std::vector<size_t> &ends = bodies[look.first].ends;
        std::vector<cad_run> runs;
        Colour last;
        for (size_t i = 0; i < ends.size(); i++) {
            if (ends[i] == (i ? ends[i - 1] : 0))
                continue;
            if (runs.empty() || look.second[i] != last) {
                last = look.second[i];
                runs.push_back({0, last.has_value(), {}});
                if (last)
                    std::copy(last->begin(), last->end(), runs.back().colour);
            }
            runs.back().end = ends[i];
        }
        host.add_surface(host.user, mesh, runs.data(), runs.size());
    }

    void report_lost() const
    {
        std::map<std::pair<std::string, std::string>, size_t> lost;
        for (const Placed &placed : bodies)
            if (placed.body->lost)
                lost[{placed.body->path, placed.body->kind == Body::CURVES ? " curve" : " face"}] += placed.body->lost;
        for (const auto &[what, number] : lost)
            assembly.left_out(what.first, std::to_string(number) + what.second + (number > 1 ? "s" : "") +
                                              " that Open CASCADE cannot mesh");
    }
};
} // namespace

bool place_parts(Assembly &assembly, const Part &root, const std::string &path)
{
    Placer placer(assembly, path);
    placer.place(root, -1, Matrix(), {});
    return placer.hand_over();
}

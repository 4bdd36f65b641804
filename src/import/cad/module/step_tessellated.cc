/* AP242's tessellated solids and shells, from their parameters as they are written. step_file.cc renames their types.
 */
#include <Interface_UndefinedContent.hxx>
#include <StepVisual_CoordinatesList.hxx>
#include <TColgp_HArray1OfXYZ.hxx>

#include "import/cad/module/step_file.h"

namespace
{
bool is_group(const Entity &item)
{
    return unknown_type(item) == "TESSELLATED_SOLI_" || unknown_type(item) == "TESSELLATED_SHEL_";
}

bool is_curved(const Entity &item)
{
    return unknown_type(item).rfind("CUBIC_BEZIER_TRIANGULATED_", 0) == 0;
}

bool is_face(const Entity &item)
{
    return unknown_type(item).find("TRIANGULATED_") != std::string::npos && !is_curved(item);
}

/* A triangulated face or surface set, plain or complex. */
class Face
{
  public:
    Face(const StepFile &of, const Entity &entity) : file(of), face(entity)
    {
    }

    Mesh read(double unit)
    {
        file.check(face);
        /* Only a face has a link to its exact geometry, before the indices. */
        int indices = unknown_type(face).find("_FAC_") != std::string::npos ? 6 : 5;
        auto list = as<StepVisual_CoordinatesList>(member(face, 2));
        if (!list || !list->Points())
            file.damaged(face, "has no coordinates");
        file.check(list);
        points = list->Points();
        normals = rows(member(face, 4));
        chosen = numbers(member(face, indices));
        scale = unit;
        for (const auto &strip : rows(member(face, indices + 1)))
            for (size_t i = 2; i < strip.size(); i++)
                add_triangle({strip[i - 2 + i % 2], strip[i - 1 - i % 2], strip[i]});
        if (unknown_type(face).rfind("COMPLEX_", 0) == 0)
            for (const auto &fan : rows(member(face, indices + 2)))
                for (size_t i = 2; i < fan.size(); i++)
                    add_triangle({fan[0], fan[i - 1], fan[i]});
        return std::move(mesh);
    }

  private:
    const StepFile &file;
    Entity face;
    Handle(TColgp_HArray1OfXYZ) points;
    std::vector<std::vector<double>> normals;
    std::vector<double> chosen;
    double scale = 1;
    std::map<size_t, uint32_t> vertices;
    Mesh mesh;

    Handle(Interface_UndefinedContent) content(const Entity &list) const
    {
        auto unknown = as<StepData_UndefinedEntity>(list);
        if (!unknown)
            file.damaged(face, "lacks a list");
        return unknown->UndefinedContent();
    }

    Entity member(const Entity &list, int number) const
    {
        auto all = content(list);
        return number <= all->NbParams() && all->IsParamEntity(number) ? all->ParamEntity(number) : Entity();
    }

    std::vector<double> numbers(const Entity &list) const
    {
        std::vector<double> values;
        auto all = content(list);
        for (int i = 1; i <= all->NbParams(); i++) {
            if (all->ParamType(i) != Interface_ParamInteger && all->ParamType(i) != Interface_ParamReal)
                file.damaged(face, "lacks a number");
            values.push_back(Atof(all->ParamValue(i)->ToCString()));
        }
        return values;
    }

    std::vector<std::vector<double>> rows(const Entity &list) const
    {
        std::vector<std::vector<double>> values;
        for (int i = 1; i <= content(list)->NbParams(); i++)
            values.push_back(numbers(member(list, i)));
        return values;
    }

    size_t index(double number, size_t count) const
    {
        if (!(number >= 1 && number <= double(count)))
            file.damaged(face, "has an index that is out of range");
        return size_t(number) - 1;
    }

    void add_triangle(std::initializer_list<double> corners)
    {
        for (double corner : corners) {
            size_t own = index(corner, chosen.empty() ? points->Length() : chosen.size());
            auto [at, added] = vertices.insert({own, uint32_t(vertices.size())});
            mesh.indices.push_back(at->second);
            if (!added)
                continue;
            gp_XYZ point = points->Value(1 + int(chosen.empty() ? own : index(chosen[own], points->Length()))) * scale;
            if (!std::isfinite(point.Modulus()))
                file.damaged(face, "has a point that is not finite");
            mesh.points.insert(mesh.points.end(), {point.X(), point.Y(), point.Z()});
            if (normals.empty())
                continue;
            std::vector<double> normal = normals[normals.size() == 1 ? 0 : index(corner, normals.size())];
            normal.resize(3);
            double length = hypot(hypot(normal[0], normal[1]), normal[2]);
            for (double value : normal)
                mesh.normals.push_back(std::isnormal(length) ? float(value / length) : 0);
        }
    }
};
} // namespace

bool step_is_tessellated(const Entity &item)
{
    return is_group(item) || is_face(item);
}

void step_add_tessellated(const StepFile &file, const StepStyles &styles, const Entity &item,
                          const Handle(StepRepr_Representation) & representation, Part &part)
{
    Style whole = styles.of(item);
    if (file.assembly.hides(whole.hidden))
        return;
    file.check(item);
    auto body = std::make_shared<Body>(Body{Body::TESSELLATED, "", file.path, {}, 0});
    double unit = file.millimetres(representation);
    for (const Entity &face : is_group(item) ? file.used<Standard_Transient>(item) : std::vector<Entity>{item}) {
        Style own = styles.of(face);
        if (is_face(face) && !file.assembly.hides(own.hidden))
            body->patches.push_back(
                {{}, own.colour, whole.colour, file.key(face), file.key(item), -1, Face(file, face).read(unit)});
        body->lost += is_curved(face);
    }
    part.bodies.push_back(body);
}

/* From the shapes that Open CASCADE makes of entities to a part's bodies. */
#pragma once

#include <functional>

#include <Bnd_Box.hxx>
#include <NCollection_DataMap.hxx>
#include <TopTools_ShapeMapHasher.hxx>
#include <Transfer_TransientProcess.hxx>

#include "import/cad/module/assembly.h"

/* What a file says of some faces or edges. */
struct Label {
    Key key;
    Style style;
};
struct Labels : NCollection_DataMap<TopoDS_Shape, Label, TopTools_ShapeMapHasher> {
    /* A later label's colour beats an earlier one's. */
    void add(const TopoDS_Shape &shape, const Label &label);
};

/* Gathers one part's geometry. */
class Bodies
{
  public:
    Bodies(Assembly &of, const std::string &file);

    /* A solid gets a body. Other faces share one, and so do curves. `lost` counts what the shape lacks. */
    void add(const TopoDS_Shape &shape, const std::string &name, const Label &whole, const Labels &labels, size_t lost,
             Body::Kind kind = Body::EXACT);
    bool has_faces() const;

    /* Calls `add_members`. If the loose faces that it adds are closed among themselves, they become a solid. */
    void add_group(const std::string &name, const std::function<void()> &add_members);

    /* Sews the loose faces, and hands all over. */
    void finish(Part &part);

  private:
    Assembly &assembly;
    std::string path;
    std::vector<std::shared_ptr<Body>> solids;
    Body faces, curves;
    size_t pieces = 0; /* of `faces` */
};

/* Nearly: it goes by a few points of each edge. */
Bnd_Box body_bounds(const Body &body);

/* Whether Open CASCADE noted a failure as it built an entity. */
bool has_failed(const Transfer_TransientProcess &process, const Entity &entity);

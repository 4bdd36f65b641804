/* From an IGES file's subfigures, groups and geometry to parts. */
#include <cstring>
#include <set>
#include <sys/mman.h>
#include <unistd.h>

#include <IGESBasic_ExternalRefFile.hxx>
#include <IGESBasic_Group.hxx>
#include <IGESBasic_SingularSubfigure.hxx>
#include <IGESBasic_SubfigureDef.hxx>
#include <IGESControl_Reader.hxx>
#include <IGESData_IGESModel.hxx>
#include <IGESGeom_TransformationMatrix.hxx>
#include <IGESGraph_Color.hxx>
#include <IGESSolid_SolidAssembly.hxx>
#include <IGESSolid_SolidInstance.hxx>
#include <IGESToBRep.hxx>
#include <Interface_Check.hxx>
#include <Interface_EntityIterator.hxx>
#include <Interface_Graph.hxx>
#include <Interface_HGraph.hxx>
#include <Quantity_Color.hxx>
#include <TopExp_Explorer.hxx>
#include <TransferBRep.hxx>
#include <Transfer_ActorOfTransientProcess.hxx>
#include <Transfer_TransientProcess.hxx>
#include <XSControl_Controller.hxx>
#include <XSControl_WorkSession.hxx>
#include <gp_GTrsf.hxx>

#include "import/cad/module/shapes.h"

namespace
{
using Item = Handle(IGESData_IGESEntity);

enum Type {
    POINT = 116,
    DEFINITION = 308,
    GROUP = 402,
    DRAWING = 404,
    PROPERTY = 406,
    INSTANCE = 408,
    EXTERNAL = 416,
    FACE = 510,
    SHELL = 514
};
const size_t WIDTH = 80, OWNER = 65, SECTION = 72;
const int MAX_NESTING = 100;

/* Refuses a file that lacks lines. Gives the line at which the directory starts. */
int check_sections(const cad_file &file)
{
    std::string_view text(file.text, file.size);
    std::map<char, long> counts;
    std::set<std::string_view> owners;
    std::string_view last_owner;
    int lines = 0;
    bool has_line_ends = text.find_first_of("\r\n") <= WIDTH + 1;
    for (size_t at = 0; at < text.size(); at = text.find_first_not_of("\r\n", at)) {
        std::string_view line = text.substr(at, has_line_ends ? text.find_first_of("\r\n", at) - at : WIDTH);
        at += line.size();
        lines++;
        char section = line.size() > SECTION ? line[SECTION] : ' ';
        counts[section]++;
        /* Each line of parameters names its entity. Open CASCADE may crash on one that gets only some of its own. */
        std::string_view owner = section == 'P' ? line.substr(OWNER, SECTION - OWNER) : "";
        if (section == 'P' && owner != last_owner && !owners.insert(owner).second)
            throw Refusal{CAD_DAMAGED, file.path, "the lines of two entities are mixed", lines};
        last_owner = owner;
        if (section != 'T')
            continue;
        for (size_t field = 16; field < 32; field += 8)
            if (counts[line[field]] < atol(std::string(line.substr(field + 1, 7)).c_str()))
                throw Refusal{CAD_DAMAGED, file.path, std::string("section ") + line[field] + " lacks lines", lines};
        return int(counts['S'] + counts['G']) + 1;
    }
    throw Refusal{CAD_DAMAGED, file.path, "it is cut short, before its last section", lines};
}

/* Open CASCADE reads IGES only by a path, so the text gets a file in memory. */
struct MemoryFile {
    int descriptor = memfd_create("glshot-iges", MFD_CLOEXEC);

    std::string fill(const cad_file &file) const
    {
        for (size_t done = 0; done < file.size;) {
            ssize_t written = descriptor < 0 ? -1 : write(descriptor, file.text + done, file.size - done);
            if (written <= 0)
                throw Refusal{CAD_MACHINE_FAILED, file.path, strerror(errno)};
            done += written;
        }
        return "/proc/self/fd/" + std::to_string(descriptor);
    }
    ~MemoryFile()
    {
        if (descriptor >= 0)
            close(descriptor);
    }
};

std::string trimmed(const Handle(TCollection_HAsciiString) & text)
{
    TCollection_AsciiString all = text ? text->String() : "";
    all.LeftAdjust();
    all.RightAdjust();
    return all.ToCString();
}

Colour colour_of(const Item &item)
{
    /* Colour numbers 1 to 8, with a bit for each of red, green and blue. */
    static const int numbered[] = {0, 1, 2, 4, 3, 5, 6, 7};
    double percent[3];
    int number = item->RankColor();
    if (auto defined = Handle(IGESGraph_Color)::DownCast(item->Color()))
        defined->RGBIntensity(percent[0], percent[1], percent[2]);
    else if (number >= 1 && number <= 8)
        for (int c = 0; c < 3; c++)
            percent[c] = numbered[number - 1] >> c & 1 ? 100 : 0;
    else
        return {};
    auto linear = [&](int c) {
        return float(Quantity_Color::Convert_sRGB_To_LinearRGB(fmin(fmax(percent[c] / 100, 0), 1)));
    };
    return {{linear(0), linear(1), linear(2), 1}};
}

/* Annotations and properties are not, and may be as faulty as they like. */
bool is_shape(int type)
{
    return (type > 0 && type < 200 && type != POINT) || type == DEFINITION || type == INSTANCE ||
           (type >= 502 && type <= SHELL);
}

/* Constructive solids, arrays of instances, and networks. */
bool is_unread_shape(int type)
{
    return (type >= 150 && type <= 180) || type == 412 || type == 414 || type == EXTERNAL || type == 420;
}

class Reader
{
  public:
    Reader(Assembly &of, const cad_file &file) : assembly(of), path(file.path), directory(check_sections(file))
    {
        if (reader.ReadFile(MemoryFile().fill(file).c_str()) != IFSelect_RetDone || !(model = reader.IGESModel()))
            throw Refusal{CAD_DAMAGED, path, "its syntax is not that of IGES"};
        model->ChangeGlobalSection().SetCascadeUnit(1);
        unit = model->GlobalSection().UnitValue() /
               (model->GlobalSection().Scale() > 0 ? model->GlobalSection().Scale() : 1);
        graph = reader.WS()->HGraph();
    }

    void read(Part &root)
    {
        std::set<Entity> held;
        std::vector<Item> roots;
        for (int i = 1; i <= model->NbEntities(); i++) {
            Item item = model->Entity(i);
            int type = item->TypeNumber();
            if (model->IsErrorEntity(i) && is_shape(type))
                damaged(item, "cannot be read");
            /* Views, drawings and properties list entities that are still the model's own. */
            if ((type != GROUP || Handle(IGESBasic_Group)::DownCast(item)) && type != DRAWING && type != PROPERTY)
                for (const Item &one : used(item))
                    held.insert(one);
        }
        for (int i = 1; i <= model->NbEntities(); i++) {
            Item item = model->Entity(i);
            /* A definition shows only through its instances. */
            if (!held.count(item) && !assembly.hides(item->TypeNumber() == DEFINITION))
                roots.push_back(item);
        }
        fill(root, roots);
    }

  private:
    Assembly &assembly;
    std::string path;
    int directory;
    IGESControl_Reader reader;
    Handle(IGESData_IGESModel) model;
    Handle(Interface_HGraph) graph;
    double unit = 1;
    std::map<Entity, Part *> parts;

    /* What one part is gathered in. */
    struct Target {
        Part &part;
        Bodies bodies;
        std::set<Entity> seen;
    };

    [[noreturn]] void damaged(const Item &item, const std::string &why) const
    {
        int number = model->DNum(item);
        throw Refusal{CAD_DAMAGED, path, "entity D" + std::to_string(number) + " " + why, directory + number - 1};
    }

    std::vector<Item> used(const Item &item) const
    {
        std::vector<Item> found;
        for (Interface_EntityIterator each = graph->Graph().Shareds(item); each.More(); each.Next())
            if (Item one = Item::DownCast(each.Value()))
                found.push_back(one);
        return found;
    }

    /* Lists an entity and all that it refers to, each before those that it uses. */
    void list_within(const Item &item, int depth, std::set<Entity> &finished, std::vector<Item> &found) const
    {
        if (depth > MAX_NESTING)
            damaged(item, "refers to itself");
        if (finished.count(item))
            return;
        found.push_back(item);
        for (const Item &one : used(item))
            list_within(one, depth + 1, finished, found);
        finished.insert(item);
    }

    Matrix matrix_of(const gp_GTrsf &transform) const
    {
        Matrix matrix;
        for (int row = 0; row < 3; row++)
            for (int column = 0; column < 4; column++)
                matrix.SetValue(row, column, transform.Value(row + 1, column + 1) * (column == 3 ? unit : 1));
        return matrix;
    }

    Matrix location_of(const Item &item) const
    {
        int depth = 0;
        for (Item at = item; at->HasTransf(); at = at->Transf())
            if (++depth > MAX_NESTING)
                damaged(item, "has a matrix that refers to itself");
        return matrix_of(item->CompoundLocation());
    }

    static std::vector<Item> members_of(const Item &item)
    {
        std::vector<Item> members;
        if (auto definition = Handle(IGESBasic_SubfigureDef)::DownCast(item))
            for (int i = 1; i <= definition->NbEntities(); i++)
                members.push_back(definition->AssociatedEntity(i));
        else if (auto group = Handle(IGESBasic_Group)::DownCast(item))
            for (int i = 1; i <= group->NbEntities(); i++)
                members.push_back(group->Entity(i));
        else
            members.push_back(item);
        return members;
    }

    static std::string name_of(const Item &item)
    {
        auto definition = Handle(IGESBasic_SubfigureDef)::DownCast(item);
        return trimmed(definition ? definition->Name() : item->HasName() ? item->NameValue() : nullptr);
    }

    void add_instance(Part &parent, const Item &by, const Item &of, const Matrix &matrix, const Colour &inherited)
    {
        if (!of)
            damaged(by, "refers to an entity that is not there");
        Part *&part = parts[of];
        if (part && !part->finished)
            damaged(of, "is a part of itself");
        if (!part) {
            part = &assembly.add_part(name_of(of));
            part->colour = colour_of(of);
            fill(*part, members_of(of));
            part->finished = true;
        }
        Colour colour = by != of && colour_of(by) ? colour_of(by) : part->colour ? Colour() : inherited;
        parent.instances.push_back({"", part, matrix, {colour}});
    }

    void add_geometry(Bodies &bodies, const Item &item, const Colour &colour)
    {
        bool is_curve = IGESToBRep::IsTopoCurve(item);
        /* Other uses are annotation, parameter space and construction. */
        if (item->TypeNumber() == POINT || (is_curve && (item->UseFlag() == 1 || item->UseFlag() >= 5)) ||
            (item->TypeNumber() == 108 && item->FormNumber() == 0))
            return;
        std::set<Entity> finished;
        std::vector<Item> within;
        list_within(item, 0, finished, within);
        Handle(Transfer_TransientProcess) process = new Transfer_TransientProcess(int(within.size()));
        process->SetGraph(graph);
        TopoDS_Shape shape =
            TransferBRep::ShapeResult(reader.WS()->NormAdaptor()->ActorRead(model)->Transfer(item, process));
        Labels labels;
        size_t lost = 0;
        for (const Item &one : within) {
            if (one == item || (one->TypeNumber() != FACE && one->TypeNumber() != SHELL))
                continue;
            TopoDS_Shape made = TransferBRep::ShapeResult(process, one);
            if (!made.IsNull())
                labels.add(made, {0, {colour_of(one)}});
            lost += made.IsNull() && one->TypeNumber() == FACE;
        }
        bool is_empty = shape.IsNull() || (!is_curve && !TopExp_Explorer(shape, TopAbs_FACE).More());
        lost = std::max<size_t>(lost, is_empty || has_failed(*process, item));
        bodies.add(shape, name_of(item), {0, {colour}}, labels, lost, is_curve ? Body::CURVES : Body::EXACT);
    }

    void add(Target &target, const Item &item, const Colour &inherited)
    {
        if (!item || !target.seen.insert(item).second)
            return;
        Level level(assembly, path);
        Colour colour = colour_of(item) ? colour_of(item) : inherited;
        int type = item->TypeNumber();
        bool is_group = type == DEFINITION || Handle(IGESBasic_Group)::DownCast(item);
        if (assembly.hides(item->BlankStatus() == 1))
            return;
        if (auto instance = Handle(IGESBasic_SingularSubfigure)::DownCast(item)) {
            gp_GTrsf own;
            own.SetVectorialPart(gp_Mat(1, 0, 0, 0, 1, 0, 0, 0, 1) *
                                 (instance->HasScaleFactor() ? instance->ScaleFactor() : 1));
            own.SetTranslationPart(instance->Translation());
            Item of = instance->Subfigure();
            add_instance(target.part, item, of, location_of(item) * matrix_of(own) * (of ? location_of(of) : Matrix()),
                         inherited);
        } else if (auto solid = Handle(IGESSolid_SolidInstance)::DownCast(item)) {
            add_instance(target.part, item, solid->Entity(), location_of(item), inherited);
        } else if (auto solids = Handle(IGESSolid_SolidAssembly)::DownCast(item)) {
            for (int i = 1; i <= solids->NbItems(); i++)
                add_instance(target.part, item, solids->Item(i),
                             location_of(item) *
                                 (solids->TransfMatrix(i) ? matrix_of(solids->TransfMatrix(i)->Value()) : Matrix()),
                             inherited);
        } else if (is_group && item->HasTransf()) {
            add_instance(target.part, item, item, location_of(item), inherited);
        } else if (is_group) {
            target.bodies.add_group(name_of(item), [&] {
                for (const Item &member : members_of(item))
                    add(target, member, colour);
            });
        } else if (auto external = Handle(IGESBasic_ExternalRefFile)::DownCast(item)) {
            assembly.include(target.part, path, trimmed(external->FileId()));
        } else if (IGESToBRep::IsCurveAndSurface(item)) {
            add_geometry(target.bodies, item, colour);
        } else if (is_unread_shape(type)) {
            assembly.left_out(path, "entities of type " + std::to_string(type) + ", which Open CASCADE does not build");
        }
    }

    void fill(Part &part, const std::vector<Item> &items)
    {
        Target target = {part, {assembly, path}, {}};
        for (const Item &item : items)
            add(target, item, {});
        target.bodies.finish(part);
    }
};
} // namespace

void iges_read(Assembly &assembly, const cad_file &file, Part &root)
{
    Reader(assembly, file).read(root);
}

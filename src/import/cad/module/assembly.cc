/* The module's entry, and what the formats' readers share. */
#include "import/cad/module/assembly.h"

#include <cstring>
#include <mutex>

#include <Message.hxx>
#include <Message_Messenger.hxx>
#include <Standard_OutOfMemory.hxx>

Part &Assembly::add_part(const std::string &name)
{
    parts.push_back(std::make_unique<Part>());
    parts.back()->name = name;
    return *parts.back();
}

const Part &Assembly::read(const cad_file &file)
{
    Part *&root = files[file.path];
    if (root && !root->finished)
        throw Refusal{CAD_DAMAGED, file.path, "it names itself as one of its parts"};
    if (root)
        return *root;
    root = &add_part("");
    Level level(*this, file.path);
    std::string_view text(file.text, file.size);
    if (text.find("ISO-10303-21;") == text.npos && text.size() > 72 && strchr("SG", text[72]))
        iges_read(*this, file, *root);
    else if (text.find("ISO-10303-21") != text.npos)
        step_read(*this, file, *root);
    else
        throw Refusal{CAD_DAMAGED, file.path, "it is neither STEP nor IGES", 1};
    root->finished = true;
    return *root;
}

void Assembly::include(Part &part, const std::string &from, const std::string &name)
{
    cad_file file;
    if (!host.open(host.user, from.c_str(), name.c_str(), &file))
        throw Refusal{};
    if (!file.text)
        return;
    const Part &root = read(file);
    part.bodies.insert(part.bodies.end(), root.bodies.begin(), root.bodies.end());
    part.instances.insert(part.instances.end(), root.instances.begin(), root.instances.end());
    part.colour = part.colour ? part.colour : root.colour;
}

bool Assembly::hides(bool hidden)
{
    has_hidden |= hidden;
    return hidden && !show_hidden;
}

void Assembly::left_out(const std::string &path, const std::string &what) const
{
    host.report(host.user, CAD_LEFT_OUT, path.c_str(), 0, what.c_str());
}

Level::Level(Assembly &of, const std::string &path) : assembly(of)
{
    if (++assembly.depth > CAD_MAX_DEPTH)
        throw Refusal{CAD_PAST_LIMIT, path, std::to_string(CAD_MAX_DEPTH) + " levels"};
}

Level::~Level()
{
    assembly.depth--;
}

bool is_cad_name(const std::string &name)
{
    const char *dot = strrchr(name.c_str(), '.');
    for (const char *extension : {".step", ".stp", ".stpz", ".p21", ".iges", ".igs"})
        if (dot && strcasecmp(dot, extension) == 0)
            return true;
    return false;
}

namespace
{
/* Open CASCADE's messages go to stdout. A program that uses it too gets its printers back. */
struct Silence {
    Message_SequenceOfPrinters printers = Message::DefaultMessenger()->Printers();
    Silence()
    {
        Message::DefaultMessenger()->ChangePrinters().Clear();
    }
    ~Silence()
    {
        Message::DefaultMessenger()->ChangePrinters().Append(printers);
    }
};

void read_model(const cad_host &host, const cad_file &file)
{
    Assembly shown{host, false};
    if (place_parts(shown, shown.read(file), file.path) || !shown.has_hidden)
        return;
    Assembly all{host, true};
    if (place_parts(all, all.read(file), file.path))
        host.report(host.user, CAD_HIDDEN_DRAWN, file.path, 0, "");
}
} // namespace

__attribute__((visibility("default"))) bool cad_module_read(const cad_host *host, const cad_file *file)
{
    static std::mutex lock; /* Open CASCADE's readers keep their units and their text in globals */
    auto fail = [&](cad_report kind, const char *text) { host->report(host->user, kind, file->path, 0, text); };
    try {
        std::lock_guard<std::mutex> turn(lock);
        Silence silence;
        read_model(*host, *file);
        return true;
    } catch (const Refusal &refusal) {
        if (!refusal.text.empty())
            host->report(host->user, refusal.kind, refusal.path.c_str(), refusal.line, refusal.text.c_str());
    } catch (const std::bad_alloc &) {
        fail(CAD_OUT_OF_MEMORY, "");
    } catch (const Standard_OutOfMemory &) {
        fail(CAD_OUT_OF_MEMORY, "");
    } catch (const Standard_Failure &failure) {
        fail(CAD_DAMAGED, *failure.GetMessageString() ? failure.GetMessageString() : failure.DynamicType()->Name());
    } catch (...) {
        fail(CAD_DAMAGED, "Open CASCADE cannot read it");
    }
    return false;
}

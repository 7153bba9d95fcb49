// tinyobjloader is not used, as it misreads in silence: it takes "abc", "nan" and a missing
// coordinate for 0 and "1,5" for 1, and loses a vertex that follows a byte-order mark.
#include "isostep/obj_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "isostep/printable.hpp"
#include "obj_contents.hpp"
#include "obj_statements.hpp"
#include "polygon.hpp"
#include "text_file.hpp"
#include "word_text.hpp"

namespace isostep {
namespace formats {
namespace {

/// Statements that add nothing to collide with: those for drawing, the parts of curves, and the
/// usual extensions. Any other is refused, since a mistyped vertex that was passed over would shift
/// every index after it.
constexpr auto passed_over = std::to_array<std::string_view>(
    {"vt",        "vn",    "s",        "mtllib",   "vp",     "vc",     "vw",   "t",
     "mg",        "bevel", "c_interp", "d_interp", "usemap", "maplib", "lod",  "shadow_obj",
     "trace_obj", "ctech", "stech",    "cstype",   "deg",    "bmat",   "step", "curv2",
     "parm",      "trim",  "hole",     "scrv",     "sp",     "end",    "con"});

constexpr std::size_t lines_per_report = 65'536;

/// What is wrong with a statement, if anything.
using Fault = std::optional<std::string>;

class ObjReader {
public:
    ObjReader(std::vector<SurfaceMaterial> materials, const FileLimits& limits)
        : mesh_{.materials = std::move(materials)}, limits_(limits) {}

    std::optional<TextError> read(std::string_view text,
                                  const std::function<void(double)>& report) {
        if (const std::size_t nul = text.find('\0'); nul != std::string_view::npos) {
            return TextError{line_at(text, nul), "", "holds a NUL byte, so it is not OBJ text"};
        }
        ObjStatements statements(text, limits_.max_face_corners);
        while (const ObjStatement* statement = statements.next()) {
            if (Fault fault = take(*statement)) {
                return TextError{statement->line, "", std::move(*fault)};
            }
            if (report && statement->line % lines_per_report == 0) {
                report(static_cast<double>(statement->keyword.data() - text.data()) /
                       static_cast<double>(text.size()));
            }
        }
        if (faces_.empty()) {
            return TextError{.message = "has no faces, so nothing would collide with it"};
        }
        return cut_faces();
    }

    ObjContents take() {
        return {std::move(mesh_), std::move(objects_), std::move(groups_), line_count_};
    }

private:
    struct Face {
        std::size_t line = 0;
        std::uint32_t corner_count = 0;
        std::uint32_t material = 0;
    };

    [[nodiscard]] std::size_t vertex_count() const { return mesh_.vertices.size() / 3; }

    Fault take(const ObjStatement& statement) {
        const std::string keyword = lower_case(statement.keyword);
        if (keyword == "v") {
            return add_vertex(statement.words);
        }
        if (keyword == "f" || keyword == "fo") {
            return add_face(statement);
        }
        if (keyword == "usemtl") {
            choose_material(statement.rest);
        } else if (keyword == "o" || keyword == "g") {
            (keyword == "o" ? objects_ : groups_)
                .push_back({triangle_count_, std::string(trimmed(statement.rest))});
        } else if (keyword == "p" || keyword == "l" || keyword == "curv") {
            ++line_count_;
        } else if (keyword == "surf") {
            return "has a free-form surface; export it as polygons";
        } else if (std::ranges::find(passed_over, keyword) == passed_over.end()) {
            return excerpt(statement.keyword) + " starts no statement of Wavefront OBJ";
        }
        return std::nullopt;
    }

    /// A weight or a colour may follow the coordinates.
    Fault add_vertex(std::span<const std::string_view> words) {
        if (words.size() < 3) {
            return fmt::format("a vertex must have 3 coordinates, not {}", words.size());
        }
        if (vertex_count() == limits_.max_mesh_vertices) {
            return fmt::format("has more vertices than max_mesh_vertices, {}", vertex_count());
        }
        for (const std::string_view word : words.first(3)) {
            const Result<float> number = read_real<float>(word);
            if (!number.ok()) {
                const bool has_comma = word.find(',') != std::string_view::npos;
                return fmt::format("a coordinate must be {}, not {}{}", number.status().message,
                                   excerpt(word), has_comma ? "; OBJ has points, not commas" : "");
            }
            if (std::abs(*number) > limits::max_surface_coordinate_m) {
                return fmt::format("a coordinate must be within {:.0f} of 0, not {}",
                                   limits::max_surface_coordinate_m, excerpt(word));
            }
            mesh_.vertices.push_back(*number);
        }
        for (const std::string_view word : words.subspan(3)) {
            if (double unused = 0; read_whole(word, unused) == std::errc::invalid_argument) {
                return "only numbers may follow a vertex, not " + excerpt(word);
            }
        }
        return std::nullopt;
    }

    Fault add_face(const ObjStatement& statement) {
        const std::size_t count = statement.words.size();
        if (count < 3) {
            return fmt::format("a face must have at least 3 corners, not {}", count);
        }
        if (count > limits_.max_face_corners) {
            return fmt::format("a face has more corners than max_face_corners, {}",
                               limits_.max_face_corners);
        }
        triangle_count_ += count - 2;
        if (triangle_count_ > limits_.max_mesh_triangles) {
            return fmt::format("has more triangles than max_mesh_triangles, {}",
                               limits_.max_mesh_triangles);
        }
        for (const std::string_view word : statement.words) {
            if (Fault fault = add_corner(word)) {
                return fault;
            }
        }
        faces_.push_back({statement.line, static_cast<std::uint32_t>(count), material_});
        return std::nullopt;
    }

    /// `v`, `v/vt`, `v//vn` or `v/vt/vn`. A negative `v` counts back from the latest vertex.
    Fault add_corner(std::string_view word) {
        std::int32_t number = 0;
        if (read_whole(word.substr(0, word.find('/')), number) != std::errc{}) {
            return "a corner must start with a vertex's number, not " + excerpt(word);
        }
        if (number == 0) {
            return "a face names vertex 0, but OBJ counts them from 1";
        }
        const std::int64_t index =
            number + (number > 0 ? -1 : static_cast<std::int64_t>(vertex_count()));
        if (index < 0) {
            return fmt::format("a face names vertex {}, but only {} come before it", number,
                               vertex_count());
        }
        corners_.push_back(static_cast<std::uint32_t>(index));
        return std::nullopt;
    }

    /// A `#` may be part of the name, as in 3ds Max's "Material #25", or start a comment.
    void choose_material(std::string_view rest) {
        material_ = 0;
        for (const std::string_view name : {rest, trimmed(rest.substr(0, rest.find('#')))}) {
            const auto found = std::ranges::find(mesh_.materials, name, &SurfaceMaterial::name);
            if (found != mesh_.materials.end()) {
                material_ = static_cast<std::uint32_t>(found - mesh_.materials.begin()) + 1;
                return;
            }
        }
    }

    /// Last, since a face may come before its vertices.
    std::optional<TextError> cut_faces() {
        const bool has_materials =
            std::ranges::any_of(faces_, [](const Face& face) { return face.material != 0; });
        mesh_.indices.reserve(3 * triangle_count_);
        std::span<const std::uint32_t> rest = corners_;
        for (const Face& face : faces_) {
            const std::span<const std::uint32_t> corners = rest.first(face.corner_count);
            rest = rest.subspan(face.corner_count);
            if (const std::uint32_t last = std::ranges::max(corners); last >= vertex_count()) {
                return TextError{face.line, "",
                                 fmt::format("a face names vertex {}, but the file has only {}",
                                             last + 1, vertex_count())};
            }
            triangulate(mesh_.vertices, corners, mesh_.indices);
            if (has_materials) {
                mesh_.triangle_materials.resize(mesh_.indices.size() / 3, face.material);
            }
        }
        return std::nullopt;
    }

    Mesh mesh_;
    FileLimits limits_;
    std::vector<Face> faces_;
    /// Of every face in turn.
    std::vector<std::uint32_t> corners_;
    std::size_t triangle_count_ = 0;
    std::uint32_t material_ = 0;
    std::vector<ObjStretch> objects_;
    std::vector<ObjStretch> groups_;
    std::size_t line_count_ = 0;
};

}  // namespace

Result<ObjContents> read_obj_contents(const std::string& name, std::string bytes,
                                      std::vector<SurfaceMaterial> materials,
                                      const FileLimits& limits,
                                      const std::function<void(double)>& report) {
    ObjReader reader(std::move(materials), limits);
    std::optional<TextError> error = decode_text(bytes);
    error = error ? error : reader.read(bytes, report);
    if (error) {
        return status_of(name, *error);
    }
    return reader.take();
}

}  // namespace formats

Result<Mesh> read_obj(const std::filesystem::path& path, std::vector<SurfaceMaterial> materials,
                      const FileLimits& limits) {
    Result<std::string> bytes = formats::read_named_file(path, limits.max_bytes);
    if (!bytes.ok()) {
        return bytes.status();
    }
    return parse_obj(path.string(), std::move(*bytes), std::move(materials), limits);
}

Result<Mesh> parse_obj(const std::string& name, std::string bytes,
                       std::vector<SurfaceMaterial> materials, const FileLimits& limits) {
    if (Status status = formats::check_size(name, bytes.size(), limits.max_bytes); !status.ok()) {
        return status;
    }
    Result<formats::ObjContents> contents =
        formats::read_obj_contents(name, std::move(bytes), std::move(materials), limits);
    return contents.ok() ? Result(std::move(contents->mesh)) : contents.status();
}

}  // namespace isostep

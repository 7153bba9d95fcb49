// WorldService's calls for assets, and the worlds that use them.
#include "room/levels.hpp"
#include "service/served.hpp"

namespace isostep::test {
namespace {

using grpc::StatusCode;
using ::testing::ElementsAre;
using ::testing::UnorderedElementsAre;
using Part = v1::UploadAssetRequest;

Part part(std::uint64_t size_bytes, const std::string& data = "") {
    Part message;
    message.set_size_bytes(size_bytes);
    message.set_data(data);
    return message;
}

Part typed(const AssetDef& asset) {
    Part message;
    *message.mutable_asset() = parse<v1::Asset>(wire::encode(asset));
    return message;
}

/// Unless `done`, the client never ends its half, so only the server can end the call.
Answer<v1::UploadAssetResponse> upload(const Served& served, const std::vector<Part>& parts,
                                       bool done = true) {
    grpc::ClientContext context;
    Answer<v1::UploadAssetResponse> answer;
    const auto writer = Worlds(served.channel).UploadAsset(&context, &answer.response);
    for (const Part& each : parts) {
        writer->Write(each);
    }
    if (done) {
        writer->WritesDone();
    }
    answer.status = writer->Finish();
    return answer;
}

template <class Request>
Request naming(const AssetId& id) {
    Request request;
    request.set_asset_id(id);
    return request;
}

grpc::Status delete_asset(Served& served, const AssetId& id) {
    return served.call(&Worlds::DeleteAsset, naming<v1::DeleteAssetRequest>(id)).status;
}

Answer<v1::GetAssetResponse> get_asset(Served& served, const AssetId& id) {
    return served.call(&Worlds::GetAsset, naming<v1::GetAssetRequest>(id));
}

TEST(Uploads, InPiecesOrTypedGiveOneIdAndTellOfDroppedTriangles) {
    Served served;
    const std::string bytes = encode_asset({flat_mesh()});
    const auto pieces =
        upload(served, {part(bytes.size(), bytes.substr(0, 9)), part(0, bytes.substr(9))});
    EXPECT_EQ(pieces->asset().id(), asset_id_of(bytes));
    EXPECT_EQ(pieces->asset().triangle_count(), 2);
    EXPECT_EQ(pieces->asset().dropped_triangles(), 1);
    EXPECT_EQ(upload(served, {typed({flat_mesh(), "named"})})->asset().id(), asset_id_of(bytes));
    EXPECT_EQ(served.call(&Worlds::ListAssets, v1::ListAssetsRequest())->assets_size(), 1);
}

TEST(Uploads, ABadOneNamesItsFieldAndKeepsNothing) {
    Served served;
    const auto refused = [&](const std::vector<Part>& parts, const std::string& message) {
        return fails(upload(served, parts).status, StatusCode::INVALID_ARGUMENT, message);
    };
    EXPECT_TRUE(refused({}, "size_bytes: is required"));
    EXPECT_TRUE(refused({part(2, "abc")}, "data: runs past"));
    EXPECT_TRUE(refused({part(4, "abc")}, "data: ends after 3 bytes"));
    EXPECT_TRUE(refused({part(4, "ab"), part(5, "cd")}, "size_bytes: is not that"));
    EXPECT_TRUE(refused({part(1, "\xFF")}, "data: is not valid protobuf"));
    EXPECT_TRUE(refused({typed(cube_hull(1)), part(0, "a")}, "asset: must be all"));
    Mesh mesh = flat_mesh();
    mesh.indices[4] = 99;
    EXPECT_TRUE(refused({typed({mesh})}, "asset.mesh.indices[4]"));
    EXPECT_EQ(served.call(&Worlds::ListAssets, v1::ListAssetsRequest())->assets_size(), 0);
}

TEST(Uploads, PastALimitAreRefusedBeforeTheirBytesCome) {
    const std::uint64_t size = encode_asset(cube_hull(1)).size();
    Served served({.max_kept_asset_bytes = 3 * size, .max_kept_assets = 2});
    const auto refused = [&](std::uint64_t size_bytes, const std::string& limit) {
        return fails(upload(served, {part(size_bytes)}, false).status,
                     StatusCode::RESOURCE_EXHAUSTED, limit);
    };
    EXPECT_TRUE(refused(limits::max_asset_bytes + 1, "max_asset_bytes"));
    EXPECT_TRUE(upload(served, {typed(cube_hull(1))}).status.ok());
    EXPECT_TRUE(upload(served, {typed(cube_hull(1))}).status.ok());
    EXPECT_TRUE(refused(2 * size + 1, "max_kept_asset_bytes"));
    EXPECT_TRUE(upload(served, {typed(cube_hull(2))}).status.ok());
    EXPECT_TRUE(refused(size, "max_kept_assets"));
    EXPECT_TRUE(delete_asset(served, id_of(cube_hull(1))).ok());
    EXPECT_TRUE(upload(served, {typed(cube_hull(3))}).status.ok());
}

TEST(Uploads, OneThatHangsIsEndedAndGivesItsRoomBack) {
    Served served({.max_kept_asset_bytes = 100, .max_stall_ms = 50});
    for (int attempt = 0; attempt < 2; ++attempt) {
        EXPECT_TRUE(fails(upload(served, {part(100, "a")}, false).status,
                          StatusCode::RESOURCE_EXHAUSTED, "max_stall_ms"));
    }
}

TEST(KeptAssets, AreListedInPages) {
    Served served;
    std::vector<AssetId> ids;
    for (const float half_extent : {1.0F, 2.0F, 3.0F}) {
        ids.push_back(upload(served, {typed(cube_hull(half_extent))})->asset().id());
    }
    std::sort(ids.begin(), ids.end());
    v1::ListAssetsRequest request;
    request.set_page_size(2);
    const auto first = served.call(&Worlds::ListAssets, request);
    request.set_page_token(first->next_page_token());
    const auto second = served.call(&Worlds::ListAssets, request);
    EXPECT_THAT(ids,
                ElementsAre(first->assets(0).id(), first->assets(1).id(), second->assets(0).id()));
    EXPECT_EQ(second->next_page_token(), "");
    EXPECT_TRUE(fails(get_asset(served, "level").status, StatusCode::INVALID_ARGUMENT, "asset_id"));
}

TEST(KeptAssets, OneThatIsDeletedLivesOnInAQueuedBatchAndInAForksScript) {
    Served served;
    const AssetId queued = id_of(cube_hull(0.25F));
    EXPECT_TRUE(fails(served.create({.bodies = {crate(7, queued)}}).status, StatusCode::NOT_FOUND,
                      "scene.bodies[0].shapes[0].asset"));
    Scene scene = arena();
    const AssetId scripted = upload(served, {typed(cube_hull(0.5F))})->asset().id();
    scene.script = {{2, {crate(8, scripted)}}};
    served.create(scene);
    EXPECT_TRUE(fails(served.apply({crate(7, queued)}).status, StatusCode::NOT_FOUND,
                      "commands[0].create_body.shapes[0].asset"));
    upload(served, {typed(cube_hull(0.25F))});
    served.apply({crate(7, queued)});

    EXPECT_TRUE(get_asset(served, queued)->kept());
    EXPECT_TRUE(delete_asset(served, queued).ok());
    EXPECT_TRUE(delete_asset(served, scripted).ok());
    EXPECT_TRUE(fails(delete_asset(served, queued), StatusCode::NOT_FOUND, "is kept"));
    EXPECT_EQ(get_asset(served, queued)->asset().id(), queued);
    EXPECT_FALSE(get_asset(served, queued)->kept());
    EXPECT_THAT(served.step(1)->batch_results(0).created_ids(), ElementsAre(7));

    auto fork = Served::about<v1::ForkWorldRequest>();
    fork.set_new_world_id("copy");
    served.call(&Worlds::ForkWorld, fork);
    served.call(&Worlds::DestroyWorld, Served::about<v1::DestroyWorldRequest>());
    EXPECT_THAT(served.step(1, "copy")->batch_results(0).created_ids(), ElementsAre(8));
}

TEST(SceneAssets, AreToldOfWithThoseThatDroppedTrianglesFirst) {
    Served served;
    Scene scene = arena();
    scene.assets = {{cube_hull(1).geometry, "crate"}};
    scene.bodies[0].shapes = {{.geometry = flat_mesh()}};
    const auto created = served.create(scene);
    ASSERT_EQ(created->assets_size(), 2);
    EXPECT_EQ(created->assets(0).info().dropped_triangles(), 1);
    EXPECT_EQ(created->assets(1).name(), "crate");
    EXPECT_EQ(created->assets(1).info().id(), id_of(cube_hull(1)));
}

TEST(SceneAssets, ASnapshotCarriesThemUnlessAskedOnlyToNameThem) {
    Served served;
    served.create(arena_on(cube_hull(1)));
    EXPECT_TRUE(World::from_snapshot(served.snapshot()).ok());
    auto request = Served::about<v1::CreateWorldRequest>("copy");
    request.set_snapshot(served.snapshot(SnapshotAssets::named));
    EXPECT_THAT(*assets_named_by_snapshot(request.snapshot()),
                UnorderedElementsAre(id_of(cube_hull(1))));
    EXPECT_EQ(served.call(&Worlds::CreateWorld, request)->world().hash(), served.info().hash());
    EXPECT_TRUE(fails(Served().call(&Worlds::CreateWorld, request).status,
                      StatusCode::FAILED_PRECONDITION, id_of(cube_hull(1))));
}

}  // namespace
}  // namespace isostep::test

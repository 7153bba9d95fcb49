// UploadAsset, DownloadAsset, GetAsset and ListAssets.
#include <mutex>
#include <utility>

#include "isostep/room/over_limit.hpp"
#include "paging.hpp"
#include "unary.hpp"
#include "world_calls.hpp"
#include "world_messages.hpp"

namespace isostep::service {
namespace {

/// gRPC's thread only gathers the bytes. They are cooked once the client has ended its half.
class Upload final : public grpc::ServerReadReactor<v1::UploadAssetRequest>,
                     public std::enable_shared_from_this<Upload> {
public:
    Upload(Host& host, v1::UploadAssetResponse& response)
        : host_(host), response_(response), stall_timer_(host.loop()) {}

    void start() {
        const std::lock_guard lock(mutex_);
        self_ = shared_from_this();
        read_next_locked();
    }

    void OnReadDone(bool ok) override {
        std::unique_lock lock(mutex_);
        if (!reading_) {
            return;
        }
        const Status status = catch_failure([&] { return ok ? take_message() : check_whole(); });
        if (status.ok() && ok) {
            read_next_locked();
            return;
        }
        reading_ = false;
        lock.unlock();
        if (!status.ok()) {
            finish(status);
            return;
        }
        const auto self = shared_from_this();
        host_.run(
            Lane::building, [self] { return self->cook(); },
            [self](const Status& failure) { self->finish(failure); });
    }

    void OnDone() override {
        std::unique_lock lock(mutex_);
        const auto self = std::move(self_);
        lock.unlock();
    }

private:
    void read_next_locked() {
        stalls_at_ = steady_now() + std::chrono::milliseconds(host_.limits().max_stall_ms);
        stall_timer_.set(stalls_at_, [weak = weak_from_this()] {
            if (const auto self = weak.lock()) {
                self->give_up_if_stalled();
            }
        });
        StartRead(&message_);
    }

    // Otherwise an upload that hangs would hold its room for good.
    void give_up_if_stalled() {
        std::unique_lock lock(mutex_);
        if (steady_now() >= stalls_at_ && std::exchange(reading_, false)) {
            lock.unlock();
            finish(
                over_limit("data", "did not arrive", "max_stall_ms", host_.limits().max_stall_ms));
        }
    }

    Status take_message() {
        const bool first = !std::exchange(begun_, true);
        if (message_.has_asset() || typed_) {
            if (!first || message_.size_bytes() != 0 || !message_.data().empty()) {
                return {Code::invalid_argument, "asset", "must be all that an upload has"};
            }
            typed_.reset(message_.release_asset());
            return {};
        }
        if (first) {
            if (Status status = reserve(message_.size_bytes()); !status.ok()) {
                return status.within("size_bytes");
            }
            bytes_.reserve(size_bytes_);
        } else if (message_.size_bytes() != 0 && message_.size_bytes() != size_bytes_) {
            return {Code::invalid_argument, "size_bytes", "is not that of the first message"};
        }
        if (message_.data().size() > size_bytes_ - bytes_.size()) {
            return {Code::invalid_argument, "data",
                    "runs past size_bytes, " + std::to_string(size_bytes_)};
        }
        bytes_ += message_.data();
        return {};
    }

    Status reserve(std::uint64_t size_bytes) {
        Result<AssetLibrary::Reservation> room = host_.assets().reserve(size_bytes);
        if (room.ok()) {
            room_ = std::move(*room);
            size_bytes_ = size_bytes;
        }
        return room.status();
    }

    [[nodiscard]] Status check_whole() const {
        if (!typed_ && size_bytes_ == 0) {
            return {Code::invalid_argument, "size_bytes", "is required, unless there is an asset"};
        }
        if (bytes_.size() < size_bytes_) {
            return {Code::invalid_argument, "data",
                    "ends after " + std::to_string(bytes_.size()) + " bytes, and size_bytes is " +
                        std::to_string(size_bytes_)};
        }
        return {};
    }

    Status cook() {
        if (typed_) {
            Result<std::string> encoded = read_asset(*typed_);
            const Status status = encoded.ok() ? reserve(encoded->size()) : encoded.status();
            if (!status.ok()) {
                return status.within("asset");
            }
            bytes_ = *std::move(encoded);
        }
        const Result<AssetHandle> asset = host_.keep_asset(std::move(bytes_), std::move(room_));
        if (!asset.ok()) {
            return asset.status().code == Code::unavailable
                       ? asset.status()
                       : asset.status().within(typed_ ? "asset" : "data");
        }
        write(info_of(**asset), *response_.mutable_asset());
        finish({});
        return {};
    }

    /// The room is free again by the time that the client hears of a failure.
    void finish(const Status& status) {
        room_.reset();
        Finish(to_grpc(status));
    }

    Host& host_;
    v1::UploadAssetResponse& response_;

    std::mutex mutex_;
    std::shared_ptr<Upload> self_;
    /// Whoever clears this finishes the call, and has the rest alone.
    bool reading_ = true;
    Time stalls_at_{};
    Timer stall_timer_;

    v1::UploadAssetRequest message_;
    bool begun_ = false;
    std::unique_ptr<v1::Asset> typed_;
    AssetLibrary::Reservation room_;
    std::uint64_t size_bytes_ = 0;
    std::string bytes_;
};

/// It copies a piece only when the last has gone, so a slow reader costs one piece.
class Download final : public grpc::ServerWriteReactor<v1::DownloadAssetResponse> {
public:
    explicit Download(const Result<AssetHandle>& asset) {
        if (!asset.ok()) {
            Finish(to_grpc(asset.status().within("asset_id")));
            return;
        }
        asset_ = *asset;
        unsent_ = bytes_of(*asset_);
        piece_.set_size_bytes(unsent_.size());
        write_next();
    }

    void OnWriteDone(bool ok) override {
        if (ok && !unsent_.empty()) {
            write_next();
        } else {
            Finish(ok ? grpc::Status::OK : grpc::Status::CANCELLED);
        }
    }

    void OnDone() override { delete this; }

private:
    void write_next() {
        piece_.mutable_data()->assign(unsent_.substr(0, max_piece_bytes));
        unsent_.remove_prefix(piece_.data().size());
        StartWrite(&piece_);
    }

    AssetHandle asset_;
    std::string_view unsent_;
    v1::DownloadAssetResponse piece_;
};

}  // namespace

grpc::ServerReadReactor<v1::UploadAssetRequest>* start_upload(Host& host,
                                                              v1::UploadAssetResponse& response) {
    const auto upload = std::make_shared<Upload>(host, response);
    upload->start();
    return upload.get();
}

grpc::ServerWriteReactor<v1::DownloadAssetResponse>* start_download(
    Host& host, const v1::DownloadAssetRequest& request) {
    return new Download(host.assets().find(request.asset_id()));
}

Status get_asset(Host& host, const v1::GetAssetRequest& request, v1::GetAssetResponse& response) {
    const Result<AssetHandle> asset = host.assets().find(request.asset_id());
    if (asset.ok()) {
        write(info_of(**asset), *response.mutable_asset());
        response.set_kept(host.assets().keeps(request.asset_id()));
    }
    return asset.status().within("asset_id");
}

Status list_assets(Host& host, const v1::ListAssetsRequest& request,
                   v1::ListAssetsResponse& response) {
    const Result<std::size_t> size = read_page_size(request.page_size());
    if (!size.ok()) {
        return size.status();
    }
    if (!request.page_token().empty() && !check_asset_id(request.page_token()).ok()) {
        return bad_page_token();
    }
    AssetHandles assets = host.assets().list(request.page_token(), *size + 1);
    if (assets.size() > *size) {
        assets.pop_back();
        response.set_next_page_token(info_of(*assets.back()).id);
    }
    for (const AssetHandle& asset : assets) {
        write(info_of(*asset), *response.add_assets());
    }
    return {};
}

}  // namespace isostep::service

// Sealed datagrams and compressed snapshots.
#include <gtest/gtest.h>

#include "isostep/compression.hpp"
#include "isostep/sealed_channel.hpp"

namespace isostep {
namespace {

struct Ends {
    std::string key = random_bytes(SealedChannel::key_bytes);
    SealedChannel client{SealedChannel::End::client, 7, key};
    SealedChannel server{SealedChannel::End::server, 7, key};
};

TEST(SealedChannel, OpensOnlyWhatItsPeerSealedWithEveryBitIntact) {
    Ends ends;
    const std::string packet = *ends.client.seal("secret input");
    EXPECT_EQ(packet.find("secret"), std::string::npos);
    EXPECT_EQ(SealedChannel::connection_of(packet), 7U);
    for (std::size_t bit = 0; bit < 8 * packet.size(); ++bit) {
        std::string altered = packet;
        altered[bit / 8] = static_cast<char>(altered[bit / 8] ^ (1 << (bit % 8)));
        EXPECT_FALSE(ends.server.open(altered)) << bit;
        EXPECT_FALSE(ends.server.open(packet.substr(0, bit / 8)));
    }
    EXPECT_FALSE(ends.client.open(packet));
    EXPECT_FALSE(Ends().server.open(packet));
    EXPECT_EQ(ends.server.open(packet).value().bytes, "secret input");
}

TEST(SealedChannel, OpensEachPacketOnceAndOutOfOrderWithinItsWindow) {
    Ends ends;
    std::vector<std::string> packets(300);
    for (std::string& packet : packets) {
        packet = *ends.client.seal("");
    }
    EXPECT_TRUE(ends.server.open(packets[100]).value().newest);
    EXPECT_TRUE(ends.server.open(packets[299]).value().newest);
    for (std::size_t i = 0; i < packets.size(); ++i) {
        const auto opened = ends.server.open(packets[i]);
        EXPECT_EQ(opened.has_value(), i > 299 - 256 && i != 100 && i != 299) << i;
        EXPECT_FALSE(opened && opened->newest);
        EXPECT_FALSE(ends.server.open(packets[i]));
    }
}

TEST(Compression, GivesBackTheBytesOnlyIfTheyHaveTheSizeThatWasAnnounced) {
    const std::string plain(100'000, 'a');
    const std::string packed = compress(plain);
    EXPECT_LT(packed.size(), 100U);
    EXPECT_EQ(*decompress(packed, plain.size()), plain);
    EXPECT_FALSE(decompress(packed, plain.size() - 1).ok());
    EXPECT_FALSE(decompress(packed, plain.size() + 1).ok());
    EXPECT_FALSE(decompress(packed.substr(1), plain.size()).ok());
}

}  // namespace
}  // namespace isostep

// A plugin that .ci/tidy loads into clang-tidy. Version 19 runs every check over the whole standard
// library, gRPC and GoogleTest, and then discards those findings, which takes most of its time.
// This narrows the walk to our own declarations.
#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/Frontend/FrontendPluginRegistry.h>

namespace {

class NarrowTraversal final : public clang::ASTConsumer {
    void HandleTranslationUnit(clang::ASTContext& context) override {
        std::vector<clang::Decl*> ours;
        for (clang::Decl* declaration : context.getTranslationUnitDecl()->decls()) {
            const clang::SourceLocation location = declaration->getLocation();
            if (location.isValid() && !context.getSourceManager().isInSystemHeader(location)) {
                ours.push_back(declaration);
            }
        }
        context.setTraversalScope(ours);
    }
};

class SkipSystemHeaders final : public clang::PluginASTAction {
    std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& /*compiler*/,
                                                          llvm::StringRef /*file*/) override {
        return std::make_unique<NarrowTraversal>();
    }
    bool ParseArgs(const clang::CompilerInstance& /*compiler*/,
                   const std::vector<std::string>& /*arguments*/) override {
        return true;
    }
    ActionType getActionType() override { return AddBeforeMainAction; }
};

const clang::FrontendPluginRegistry::Add<SkipSystemHeaders> registration(
    "skip-system-headers", "Leaves system headers out of AST traversals");

}  // namespace

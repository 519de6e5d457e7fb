#pragma once

#include <string>

#include "reports/dossier.h"

namespace wireproof {

// Workflow commands of GitHub Actions: one line for each broken rule, problem and finding.
std::string github_annotations(const Dossier& dossier);

}  // namespace wireproof

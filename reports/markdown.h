#pragma once

#include <string>

#include "reports/dossier.h"

namespace wireproof {

// A job summary, within the 1 MiB that GitHub takes. A candidate's text appears only as code.
std::string markdown_report(const Dossier& dossier);

}  // namespace wireproof

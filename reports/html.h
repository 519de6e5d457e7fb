#pragma once

#include <string>

#include "reports/dossier.h"

namespace wireproof {

// One page that loads nothing: the files of reports/html, with the results as JSON.
std::string html_report(const Dossier& dossier);

}  // namespace wireproof

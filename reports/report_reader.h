#pragma once

#include "harness/core/result.h"
#include "harness/core/value.h"
#include "reports/campaign.h"

// Both functions throw an Error that names the field at fault. A file may have come from anywhere,
// so all text that they return is printable.
namespace wireproof {

// The inverse of json_report.
Report read_report(const Value& json);
CampaignReport read_campaign_report(const Value& json);

}  // namespace wireproof

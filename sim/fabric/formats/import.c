#include "sim/fabric/formats/import.h"

#include "sim/base/error.h"
#include "sim/fabric/formats/fields.h"
#include "sim/fabric/formats/ibnetdiscover.h"
#include "sim/fabric/formats/simgrid_reader.h"
#include "sim/fabric/formats/slurm_topology.h"

typedef enum {
    FORMAT_UNKNOWN,
    FORMAT_RECORDS,
    FORMAT_PORTS,
    FORMAT_SLURM,
    FORMAT_SIMGRID,
    FORMAT_TABLES
} Format;

static Format recognise(const TextFile *file)
{
    /* A group for each format, in order. */
    g_autoptr(GRegex) openings = fields_pattern(
        "^(?:((?:Switch|Ca|Hca|Rt)\\s+\\d+\\s+\"|vendid=)|((?:SW|CA|RT)\\s+\\d+\\s+\\d+\\s+0x)|"
        "(SwitchName\\s*=)|(<\\?xml|<platform|<!DOCTYPE)|(Unicast lids))");
    g_auto(Fields) fields = {0};
    for (guint line = 0; line < file->lines->len; line++)
        if (fields_match(&fields, openings, file->lines->pdata[line]))
            return (Format)(g_strv_length(fields.owned) - 1);
    return FORMAT_UNKNOWN;
}

static bool read_survey(const PlatformConfig *config, Format format, Survey *survey, GError **error)
{
    switch (format) {
    case FORMAT_RECORDS:
        return ibnetdiscover_read_records(survey, error);
    case FORMAT_PORTS:
        return ibnetdiscover_read_ports(survey, error);
    case FORMAT_SLURM:
        return slurm_topology_read(survey, MAX(config->hcas_per_node, 1), config->oversubscription, error);
    case FORMAT_TABLES:
        return error_bad_input(
            error,
            "%s holds forwarding tables and no cables; give it as platform.tables, with the "
            "fabric's ibnetdiscover output as the platform",
            config->file);
    default:
        return error_bad_input(
            error, "%s:1: this is neither ibnetdiscover output, a Slurm tree topology nor SimGrid XML",
            config->file);
    }
}

bool import_cabling(const PlatformConfig *config, Cabling *cabling, GError **error)
{
    g_autoptr(TextFile) file = text_file_read(config->file, error);
    if (!file)
        return false;
    Format format = recognise(file);
    if (format == FORMAT_SIMGRID)
        return simgrid_read(file, config->rate, &cabling->shape, &cabling->link_latency_s, &cabling->topology,
                            error);
    g_autoptr(Survey) survey = survey_new(file);
    if (read_survey(config, format, survey, error))
        cabling->topology = survey_build(survey, config->rate, error);
    return cabling->topology != NULL;
}

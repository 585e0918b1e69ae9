#include "sim/report/fabric/picture.h"

enum { HEIGHT_PX = 400, MARGIN_PX = 24, KEY_HEIGHT_PX = 24, KEY_ENTRY_PX = 145 };

/* Each line lists its look in every frame, as letters. Lines are stacked by look, so that trouble is on top.
 */
static const char script[] =
    "<script>{\n"
    "const figure = document.currentScript.parentNode, slider = figure.querySelector('input');\n"
    "const group = figure.querySelector('.links'), lines = [...group.children];\n"
    "slider.oninput = () => {\n"
    "  const frame = Number(slider.value), look = line => line.dataset.looks[frame];\n"
    "  for (const line of lines) line.setAttribute('class', 'look-' + look(line));\n"
    "  group.append(...lines.sort((a, b) => look(a).charCodeAt() - look(b).charCodeAt()));\n"
    "  figure.querySelector('output').textContent = figure.querySelector('ol').children[frame].textContent;\n"
    "};\n"
    "slider.oninput();\n"
    "}</script>\n";

static double x_of(const Spot *spot)
{
    return MARGIN_PX + spot->x * (FIGURE_WIDTH_PX - 2 * MARGIN_PX);
}

static double y_of(const Spot *spot)
{
    return HEIGHT_PX - MARGIN_PX - spot->y * (HEIGHT_PX - 2 * MARGIN_PX);
}

static void add_styles(const Picture *picture, Page *page)
{
    page_add(page, "<style>\n");
    for (int i = 0; i < N_LOOKS; i++)
        page_add(page, "[id=\"%s\"] .look-%c{stroke:%s;stroke-width:%g;stroke-dasharray:%s}\n",
                 ((Figure *)page->figures->pdata[page->figures->len - 1])->name, 'a' + i, looks[i].colour,
                 picture_line_width(picture, i), looks[i].is_dashed ? "7 4" : "none");
    page_add(page, "</style>\n");
}

static void add_line(const Picture *picture, Page *page, guint index)
{
    const Line *line = &g_array_index(picture->map->lines, Line, index);
    const Spot *from = fabric_map_end(picture->map, index, 0), *to = fabric_map_end(picture->map, index, 1);
    g_autofree char *letters = g_malloc0(picture->frames->len + 1);
    for (guint frame = 0; frame < picture->frames->len; frame++)
        letters[frame] = (char)('a' + picture_look(picture, frame, index));
    g_autofree char *name = platform_name(picture->platform, (Part){PART_LINK, line->first_link});
    g_autofree char *more = g_strdup_printf(" and %d more", line->n_links - 1);
    page_add(
        page,
        "<path d=\"M%.0f %.0fL%.0f %.0f\" class=\"look-%c\" data-looks=\"%s\"><title>%s%s</title></path>\n",
        x_of(from), y_of(from), x_of(to), y_of(to), letters[picture->first_shown], letters, name,
        line->n_links > 1 ? more : "");
}

static void add_spot(Page *page, const Spot *spot)
{
    page_add(page, "<circle cx=\"%.0f\" cy=\"%.0f\" r=\"%d\" fill=\"#444\"><title>%s%s%s</title></circle>\n",
             x_of(spot), y_of(spot), spot->tier ? 6 : 4, spot->first_name, spot->count > 1 ? " to " : "",
             spot->count > 1 ? spot->last_name : "");
    if (spot->is_labelled)
        page_add(page,
                 "<text x=\"%.0f\" y=\"%.0f\" text-anchor=\"middle\" stroke=\"#fff\" stroke-width=\"3\" "
                 "paint-order=\"stroke\">%s</text>\n",
                 x_of(spot), y_of(spot) + (spot->y == 1 ? -11 : 18), spot->first_name);
}

static void add_key(const Picture *picture, Page *page)
{
    for (int look = 0, x = MARGIN_PX, y = HEIGHT_PX + KEY_HEIGHT_PX / 2; look < N_LOOKS; look++) {
        g_autofree char *text = picture_describe_look(picture, look);
        if (!text)
            continue;
        page_add(page, "<path d=\"M%d %dh24\" class=\"look-%c\"/><text x=\"%d\" y=\"%d\">%s</text>\n", x, y,
                 'a' + look, x + 28, y + 4, text);
        x += KEY_ENTRY_PX;
    }
}

static void add_notes(const Picture *picture, Page *page)
{
    page_add(page, "<ol hidden>\n");
    for (guint i = 0; i < picture->frames->len; i++) {
        const Frame *frame = &g_array_index(picture->frames, Frame, i);
        page_add(page, "<li>From %.6g s to %.6g s", frame->from_s, frame->to_s);
        for (guint j = 0; j < frame->notes->len; j++)
            page_add(page, "\n%s", (char *)frame->notes->pdata[j]);
        page_add(page, "</li>");
    }
    page_add(page, "</ol>\n");
}

void picture_add_slider(const Picture *picture, Page *page)
{
    add_styles(picture, page);
    page_add(page, "<svg viewBox=\"0 0 %d %d\" font-size=\"11\">\n<g class=\"links\">\n", FIGURE_WIDTH_PX,
             HEIGHT_PX + KEY_HEIGHT_PX);
    for (guint i = 0; i < picture->map->lines->len; i++)
        add_line(picture, page, i);
    page_add(page, "</g>\n");
    for (guint i = 0; i < picture->map->spots->len; i++)
        add_spot(page, &g_array_index(picture->map->spots, Spot, i));
    add_key(picture, page);
    page_add(
        page,
        "</svg>\n<input type=\"range\" aria-label=\"Time\" max=\"%u\" value=\"%u\">\n<output></output>\n",
        picture->frames->len - 1, picture->first_shown);
    add_notes(picture, page);
    g_string_append(page->html, script);
}

/* A desktop window that runs a job off the UI thread, with a progress bar, a Cancel button and the report.
 *
 *   window JOB.xml
 *
 * Only the UI thread touches widgets. The job's thread posts what it has to show with g_idle_add.
 */
#include <gtk/gtk.h>
#include <scriptella/scriptella.h>

typedef struct {
  char *path, *name;
  scriptella_executor* job;
  GThread* thread; /* NULL unless the job is running. */
  gboolean closing;
  GtkWidget *window, *bar, *run, *cancel, *summary;
  GtkListStore* elements;
} App;

typedef struct {
  App* app;
  double fraction;
  int64_t rows;
} Update;

static void showState(App* app, const char* state) {
  g_autofree char* title = g_strdup_printf("%s: %s", app->name, state);
  gtk_widget_set_sensitive(app->run, app->thread == NULL);
  gtk_widget_set_sensitive(app->cancel, app->thread != NULL);
  gtk_window_set_title(GTK_WINDOW(app->window), title);
}

static gboolean showProgress(gpointer data) {
  g_autofree Update* update = data;
  g_autofree char* text = g_strdup_printf("%.0f%%, %'" G_GINT64_FORMAT " rows", update->fraction * 100, update->rows);
  gtk_progress_bar_set_fraction(GTK_PROGRESS_BAR(update->app->bar), update->fraction);
  gtk_progress_bar_set_text(GTK_PROGRESS_BAR(update->app->bar), text);
  showState(update->app, text);
  return G_SOURCE_REMOVE;
}

static gboolean showReport(gpointer data) {
  static const char* const outcomes[] = {"success", "failed", "cancelled"};
  App* app = data;
  scriptella_report* report = g_thread_join(g_steal_pointer(&app->thread));
  const scriptella_element_metrics* element;
  for (size_t i = 0; (element = scriptella_report_element(report, i)) != NULL; ++i) {
    g_autofree char* seconds = g_strdup_printf("%.3f", element->working_nanos / 1e9);
    gtk_list_store_insert_with_values(app->elements, NULL, -1, 0, element->location, 1, element->successful_executions,
                                      2, element->query_rows_emitted, 3, seconds, -1);
  }
  const int32_t outcome = scriptella_report_outcome(report);
  g_autofree char* why = g_utf8_make_valid(scriptella_error_message(scriptella_report_error(report)), -1);
  gtk_label_set_text(GTK_LABEL(app->summary), outcome == SCRIPTELLA_OUTCOME_SUCCESS ? "The job succeeded." : why);
  showState(app, outcomes[outcome]);
  scriptella_report_free(report);
  if (app->closing) gtk_main_quit();
  return G_SOURCE_REMOVE;
}

/* These two run on the job's thread. */
static scriptella_status postProgress(void* app, scriptella_call* call) {
  const scriptella_progress* now = scriptella_call_progress(call);
  g_idle_add(showProgress, g_memdup2(&(Update){app, now->fraction, now->rows}, sizeof(Update)));
  return SCRIPTELLA_OK;
}

static gpointer execute(gpointer data) {
  App* app = data;
  scriptella_report* report = NULL;
  scriptella_execute_report(app->job, &report, NULL);
  g_idle_add(showReport, app);
  return report;
}

static void start(App* app) {
  /* A new executor, so that a Cancel that came too late for the last run does not stop this one. */
  scriptella_executor_free(app->job);
  scriptella_from_file(app->path, &app->job, NULL);
  scriptella_set_progress(app->job, postProgress, app, NULL);
  gtk_list_store_clear(app->elements);
  gtk_label_set_text(GTK_LABEL(app->summary), "");
  app->thread = g_thread_new("job", execute, app);
  showState(app, "starting");
}

static void cancel(App* app) { scriptella_cancel(app->job); }

/* A running job rolls back before the window goes. */
static gboolean closeWindow(App* app) {
  app->closing = TRUE;
  app->thread != NULL ? cancel(app) : gtk_main_quit();
  return TRUE;
}

static GtkWidget* makeTable(App* app) {
  static const char* const headings[] = {"Element", "Executions", "Rows", "Seconds"};
  app->elements = gtk_list_store_new(4, G_TYPE_STRING, G_TYPE_INT64, G_TYPE_INT64, G_TYPE_STRING);
  GtkWidget* table = gtk_tree_view_new_with_model(GTK_TREE_MODEL(app->elements));
  for (int column = 0; column < 4; ++column) {
    GtkCellRenderer* cell = g_object_new(GTK_TYPE_CELL_RENDERER_TEXT, "xalign", column > 0 ? 1.0 : 0.0, NULL);
    GtkTreeViewColumn* view = gtk_tree_view_column_new_with_attributes(headings[column], cell, "text", column, NULL);
    gtk_tree_view_column_set_expand(view, column == 0);
    gtk_tree_view_append_column(GTK_TREE_VIEW(table), view);
  }
  return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", table, "expand", TRUE, "shadow-type", GTK_SHADOW_IN, NULL);
}

static void makeWindow(App* app) {
  GtkGrid* grid = g_object_new(GTK_TYPE_GRID, "margin", 12, "row-spacing", 12, "column-spacing", 12, NULL);
  app->bar = g_object_new(GTK_TYPE_PROGRESS_BAR, "show-text", TRUE, "hexpand", TRUE, NULL);
  app->run = gtk_button_new_with_mnemonic("_Run");
  app->cancel = gtk_button_new_with_mnemonic("_Cancel");
  app->summary = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, NULL);
  gtk_grid_attach(grid, app->bar, 0, 0, 1, 1);
  gtk_grid_attach(grid, app->run, 1, 0, 1, 1);
  gtk_grid_attach(grid, app->cancel, 2, 0, 1, 1);
  gtk_grid_attach(grid, app->summary, 0, 1, 3, 1);
  gtk_grid_attach(grid, makeTable(app), 0, 2, 3, 1);
  app->window = g_object_new(GTK_TYPE_WINDOW, "child", grid, "default-width", 560, "default-height", 220, NULL);
  g_signal_connect_swapped(app->run, "clicked", G_CALLBACK(start), app);
  g_signal_connect_swapped(app->cancel, "clicked", G_CALLBACK(cancel), app);
  g_signal_connect_swapped(app->window, "delete-event", G_CALLBACK(closeWindow), app);
  gtk_widget_show_all(app->window);
}

int main(int argc, char** argv) {
  gtk_init(&argc, &argv);
  if (argc != 2) {
    g_printerr("usage: window JOB.xml\n");
    return 2;
  }
  App app = {.path = argv[1], .name = g_filename_display_basename(argv[1])};
  makeWindow(&app);
  start(&app);
  gtk_main();
  scriptella_executor_free(app.job);
  g_free(app.name);
  return 0;
}

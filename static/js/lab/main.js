import { listenForNewParts } from "./add-part.js";
import { element } from "./config.js";
import { addContest } from "./contest.js";
import { followTheTeacher } from "./following.js";
import { leadTheClass } from "./leading.js";
import { keepOpenedPhotos } from "./own-photo.js";
import { addSliders } from "./sliders.js";
import { adjust } from "./state.js";
import { addViews } from "./views.js";

const namesNoView = !location.search;

addViews();
addSliders();
addContest();
keepOpenedPhotos();
listenForNewParts();
if (element("lead")) leadTheClass();
if (element("follow")) followTheTeacher(namesNoView);
element("explain-inviting")?.addEventListener("click", () => element("no-class").showModal());
adjust({});
